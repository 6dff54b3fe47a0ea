import { Button, Checkbox, Group, Menu, MultiSelect, Stack, Text, TextInput, Title } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { type App, type AppWithKey, type Grant, loginsOpenTo } from '#client';
import { useHasRole, useMe } from '../api/me.js';
import { useAction } from '../api/queries.js';
import { api } from '../api/session.js';
import { loginName, useDroplets, useLogins, useOwnerNames } from '../api/shared.js';
import { Dialog, FormDialog, typedNumber } from '../ui/dialogs.js';
import { counted } from '../format.js';
import { MoreMenu } from '../ui/more-menu.js';
import { Hint, When } from '../ui/text.js';
import { Configuration } from './connect-app.js';
import { ActsAs, DropletChoice } from './droplet-choice.js';
import { GrantBoxes } from './grant-boxes.js';
import { ToolChoice } from './tool-choice.js';

export function AppRow({ app }: { app: App }): ReactNode {
  const [dialog, setDialog] = useState<'reach' | 'rate' | 'key' | 'revoke'>();
  const [rekeyed, setRekeyed] = useState<AppWithKey>();
  const onClose = (): void => setDialog(undefined);
  const grant = useAction((grants: Grant[]) => api.apps.change(app.id, { grants }));
  const confirm = useAction(() => api.apps.confirm(app.id));
  const [isOwn, isAdmin, nameOf] = [useMe().id === app.user, useHasRole('admin'), useOwnerNames()];
  const installed = useDroplets().data ?? [];
  const logins = installed.flatMap((droplet) => loginsOpenTo(app, droplet));
  const onlyThese = (ids: string[]): string =>
    ids.length === 0
      ? 'No droplet'
      : `Only ${ids.map((id) => installed.find((each) => each.id === id)?.title ?? id).join(', ')}`;
  return (
    <Stack component="li" gap="sm">
      <Group align="flex-start">
        <div className="grow">
          <Title order={3}>{app.name}</Title>
          <Hint>
            Approved <When time={app.createdAt} /> · {app.droplets === 'all' ? 'All droplets' : onlyThese(app.droplets)}
            {app.tools !== 'all' && ` · ${counted(app.tools.length, 'tool')}`}
            {!isOwn && ` · Of ${nameOf({ user: app.user })}`}
          </Hint>
          <Group gap={6} mt={logins.length > 0 ? 6 : 0}>
            <ActsAs logins={logins} />
          </Group>
          {app.isPaused && (
            <Text size="sm" data-tone="yellow">
              Paused since the restore. Confirm it if its key and these grants still hold.
            </Text>
          )}
        </div>
        {app.isPaused && isAdmin && (
          <Button
            size="xs"
            aria-label={`Confirm ${app.name}`}
            loading={confirm.isPending}
            onClick={() => confirm.mutate()}
          >
            Confirm
          </Button>
        )}
        <MoreMenu of={app.name}>
          <Menu.Item onClick={() => setDialog('reach')}>Droplets and logins…</Menu.Item>
          <Menu.Item onClick={() => setDialog('rate')}>Rate limit…</Menu.Item>
          {isOwn && <Menu.Item onClick={() => setDialog('key')}>Make a new key…</Menu.Item>}
          <Menu.Item data-tone="red" onClick={() => setDialog('revoke')}>
            Revoke…
          </Menu.Item>
        </MoreMenu>
      </Group>
      <GrantBoxes of={app.name} value={grant.isPending ? grant.variables : app.grants} onChange={grant.mutate} />

      {dialog === 'reach' && <ReachDialog app={app} onClose={onClose} />}
      {dialog === 'rate' && (
        <FormDialog
          title={`The rate limit of ${app.name}`}
          verb="Save"
          onClose={onClose}
          onSubmit={(form) => api.apps.change(app.id, { requestsPerMinute: typedNumber(form, 'rate') ?? 'none' })}
        >
          <TextInput
            name="rate"
            label="Requests and tool calls a minute"
            description="Leave it empty for no limit."
            type="number"
            min={1}
            defaultValue={app.requestsPerMinute === 'none' ? undefined : app.requestsPerMinute}
            data-autofocus
          />
        </FormDialog>
      )}
      {dialog === 'key' && (
        <FormDialog
          title={`Make a new key for ${app.name}?`}
          verb="Make a new key"
          onClose={onClose}
          onSubmit={() => api.apps.replaceKey(app.id).then(setRekeyed)}
        >
          <Text size="sm">Its present key stops working at once.</Text>
        </FormDialog>
      )}
      {rekeyed && (
        <Dialog title={`The new key of ${app.name}`} size="xl" onClose={() => setRekeyed(undefined)}>
          <Configuration app={rekeyed} firstClient={app.name} />
        </Dialog>
      )}
      {dialog === 'revoke' && (
        <FormDialog
          title={`Revoke ${app.name}?`}
          verb="Revoke"
          isDangerous
          onClose={onClose}
          onSubmit={() => api.apps.revoke(app.id)}
        >
          <Text size="sm">Its key stops working, its waiting calls are denied, and its watches are deleted.</Text>
        </FormDialog>
      )}
    </Stack>
  );
}

function ReachDialog({ app, onClose }: { app: App; onClose: () => void }): ReactNode {
  const [droplets, setDroplets] = useState(app.droplets);
  const [tools, setTools] = useState(app.tools);
  const [logins, setLogins] = useState(app.logins);
  const allLogins = useLogins().data ?? [];
  return (
    <FormDialog
      title={`What ${app.name} can reach`}
      size="lg"
      verb="Save"
      onClose={onClose}
      onSubmit={(form) => api.apps.change(app.id, { droplets, tools, logins, isHeldToLogins: form.has('isHeld') })}
    >
      <DropletChoice value={droplets} onChange={setDroplets} mayBuild={app.grants.includes('build')} />
      <ToolChoice droplets={droplets} value={tools} onChange={setTools} />
      <MultiSelect
        label="Logins that it may name in a build or a call"
        data={allLogins.map((login) => ({ value: login.id, label: loginName(login) }))}
        nothingFoundMessage="There are no logins."
        value={logins}
        onChange={setLogins}
      />
      <Checkbox
        name="isHeld"
        defaultChecked={app.isHeldToLogins}
        label="Only these logins"
        description="Otherwise it can also call a tool with the tool’s own login."
      />
    </FormDialog>
  );
}
