import { Alert, Button, Group, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { ApiError, type Webhook } from '#client';
import { useAction, useRead } from '../api/queries.js';
import { api } from '../api/session.js';
import { typed } from '../ui/dialogs.js';
import { Panel } from '../ui/page.js';
import { Loaded, Problem } from '../ui/states.js';
import { Deliveries } from '../watches/deliveries.js';
import { SecretNotice } from '../watches/new-watch-dialog.js';

function readWebhook(): Promise<Webhook | null> {
  return api.webhook
    .get()
    .catch((error: unknown) =>
      error instanceof ApiError && error.code === 'not_found' ? null : Promise.reject(error),
    );
}

export function NoticesTab(): ReactNode {
  const webhook = useRead(['webhook'], readWebhook, false);
  // Only the first save gives it, and a second one must not take it off the page.
  const [secret, setSecret] = useState<string>();
  const save = useAction((url: string) => api.webhook.set(url), {
    showsError: true,
    notice: 'Saved.',
    onDone: (saved) => setSecret((shown) => saved.secret ?? shown),
  });
  const remove = useAction(() => api.webhook.remove(), { onDone: () => setSecret(undefined) });
  return (
    <>
      <Panel
        title="Notices"
        lead="Get a webhook when a call, an app or a job waits for you, and when a tool is degraded or healed."
      >
        <Loaded query={webhook}>
          {(current) => (
            <form
              key={current?.url}
              onSubmit={(event) => {
                event.preventDefault();
                save.mutate(typed(new FormData(event.currentTarget), 'url') ?? '');
              }}
            >
              <Group align="flex-end" gap="xs">
                <TextInput
                  className="grow"
                  name="url"
                  type="url"
                  label="Send them to"
                  placeholder="https://"
                  defaultValue={current?.url}
                  required
                  withAsterisk={false}
                />
                {current && (
                  <Button variant="default" loading={remove.isPending} onClick={() => remove.mutate()}>
                    Remove
                  </Button>
                )}
                {/* Last, so that "Remove" does not appear where it was. */}
                <Button type="submit" loading={save.isPending}>
                  Save
                </Button>
              </Group>
            </form>
          )}
        </Loaded>
        <Problem error={save.error} />
        {webhook.data?.isGone && (
          <Alert color="yellow">The receiver answered 410 Gone. Notices wait until you save an address again.</Alert>
        )}
        {secret && <SecretNotice secret={secret} />}
      </Panel>
      {webhook.data && <Deliveries />}
    </>
  );
}
