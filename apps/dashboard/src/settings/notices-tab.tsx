import { Alert, Button, Group, Stack } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { ApiError, type ReceiverFormat } from '#client';
import { useAction, useRead } from '../api/queries.js';
import { api } from '../api/session.js';
import { typed } from '../ui/dialogs.js';
import { Panel } from '../ui/page.js';
import { Loaded, Problem } from '../ui/states.js';
import { Deliveries } from '../watches/deliveries.js';
import { SecretNotice } from '../watches/new-watch-dialog.js';
import { ReceiverFields, ReceiverProblem } from '../watches/receiver.js';

const LEADS = {
  webhook: 'Hear in a chat, by mail or by webhook when a call, an app or a job waits, and when a tool breaks or heals.',
  ownWebhook:
    'Hear in a chat or by mail of calls that you can decide, your jobs’ questions, and tools that you can mend.',
};

function orNone(error: unknown): Promise<null> {
  return error instanceof ApiError && error.code === 'not_found' ? Promise.resolve(null) : Promise.reject(error);
}

/** Those of all toolDrop, or the person's own. */
export function NoticesTab({ of = 'webhook' }: { of?: keyof typeof LEADS }): ReactNode {
  const routes = api[of];
  const webhook = useRead([of], () => routes.get().catch(orNone), false);
  // Only the first save gives it, and a second one must not take it off the page.
  const [secret, setSecret] = useState<string>();
  const save = useAction(
    async (form: FormData) => {
      const saved = await routes.set(typed(form, 'url') ?? '', typed(form, 'format') as ReceiverFormat | undefined);
      // One that was first set for a chat has a secret that nobody has seen.
      const isNowSigned = saved.format === 'webhook' && webhook.data && webhook.data.format !== 'webhook';
      return isNowSigned ? (await routes.deliveries().rotateSecret()).secret : saved.secret;
    },
    { showsError: true, notice: 'Saved.', onDone: (fresh) => setSecret((shown) => fresh ?? shown) },
  );
  const remove = useAction(() => routes.remove(), { onDone: () => setSecret(undefined) });
  return (
    <>
      <Panel title={of === 'webhook' ? 'Notices' : 'Your notices'} lead={LEADS[of]}>
        <Loaded query={webhook}>
          {(current) => (
            <form
              key={`${current?.format} ${current?.url}`}
              onSubmit={(event) => {
                event.preventDefault();
                save.mutate(new FormData(event.currentTarget));
              }}
            >
              <Stack gap="sm">
                <ReceiverFields
                  name="url"
                  label="Send them to"
                  isRequired
                  address={current?.url}
                  format={current?.format}
                />
                <Group justify="flex-end" gap="xs">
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
              </Stack>
            </form>
          )}
        </Loaded>
        <Problem error={save.error} />
        {webhook.data?.isGone ? (
          <Alert color="yellow">The receiver answered 410 Gone. Notices wait until you save an address again.</Alert>
        ) : (
          <ReceiverProblem problem={webhook.data?.deliveryProblem} />
        )}
        {secret && webhook.data?.format === 'webhook' && <SecretNotice secret={secret} />}
      </Panel>
      {webhook.data && <Deliveries of={of} routes={routes.deliveries()} />}
    </>
  );
}
