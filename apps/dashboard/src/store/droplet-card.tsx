import { Anchor, Badge, Button, Group, Menu, Stack, Switch, Text, Title } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { Droplet } from '#client';
import { useHasRole, useMe } from '../api/me.js';
import { useAction } from '../api/queries.js';
import { api } from '../api/session.js';
import { ActsAs } from '../apps/droplet-choice.js';
import { useAllTools } from '../api/shared.js';
import { Dialog, FormDialog } from '../ui/dialogs.js';
import { download } from '../ui/files.js';
import { asJson, asText, inWords } from '../format.js';
import { MoreMenu } from '../ui/more-menu.js';
import { Problem } from '../ui/states.js';
import { Status } from '../ui/status.js';
import { CodeBlock, Hint } from '../ui/text.js';
import { RulesDialog } from './rules-dialog.js';

export function DropletCard({ droplet }: { droplet: Droplet }): ReactNode {
  const tools = useAllTools().data;
  const { id, title, kind, enabled, isInstalled, status, asksTo = [] } = droplet;
  const isAdmin = useHasRole('admin');
  const [asking, setAsking] = useState<Droplet>();
  const toggle = useAction((isOn: boolean) => api.droplets.setEnabled(id, isOn));
  const run = useAction(async (action: string) => {
    const { result } = await api.droplets.runAction(id, action);
    notifications.show({ color: 'green', title: action, message: asText(result).slice(0, 300) || 'Done.' });
  });
  return (
    <Stack component="section" className="panel" gap="sm">
      <Group wrap="nowrap" align="flex-start" justify="space-between">
        <Title order={2} miw={0}>
          {title}
        </Title>
        <Switch
          aria-label={title}
          disabled={!isInstalled && !isAdmin}
          size="md"
          withThumbIndicator={false}
          checked={toggle.isPending ? toggle.variables : enabled && asksTo.length === 0}
          onChange={({ target }) =>
            target.checked && asksTo.length > 0 ? setAsking(droplet) : toggle.mutate(target.checked)
          }
        />
      </Group>
      <Hint>{droplet.summary}</Hint>
      {asking && <PermissionsDialog droplet={asking} onClose={() => setAsking(undefined)} />}
      <Group gap="4px 14px">
        {droplet.tools.map((name) => {
          const label =
            tools?.find((tool) => tool.name === name)?.title ?? inWords(name.slice(`droplet_${id}_`.length));
          return isInstalled ? (
            <Anchor key={name} component={Link} href={`/tools/${name}`} size="sm" fw={550}>
              {label}
            </Anchor>
          ) : (
            <Text key={name} size="sm">
              {label}
            </Text>
          );
        })}
      </Group>
      {enabled && droplet.actions.length > 0 && (
        <Group gap="xs">
          {droplet.actions.map((action) => (
            <Button
              key={action}
              variant="default"
              size="xs"
              loading={run.isPending && run.variables === action}
              onClick={() => run.mutate(action)}
            >
              {action}
            </Button>
          ))}
        </Group>
      )}
      <Problem error={droplet.problem} />
      {droplet.leftOut?.map(({ name, reason }, at) => (
        <Text key={at} size="sm" data-tone="yellow">
          {name} is left out: {reason}
        </Text>
      ))}
      <Group gap={6} mt="auto" mih={30}>
        <Badge color="gray">{kind === 'module' ? 'Module' : 'From a website'}</Badge>
        {!isInstalled && (
          <Badge color="gray">{isAdmin ? 'Installs when switched on' : 'An admin can install it'}</Badge>
        )}
        {droplet.actsAs === 'caller' && <Badge color="gray">Your own account</Badge>}
        {droplet.approver === 'other' && <Badge color="gray">Somebody else approves</Badge>}
        <ActsAs logins={droplet.logins} />
        {enabled && status && <Status of={status} />}
        {isInstalled && isAdmin && (
          <Group ml="auto">
            <DropletMenu droplet={droplet} />
          </Group>
        )}
      </Group>
    </Stack>
  );
}

function PermissionsDialog({ droplet, onClose }: { droplet: Droplet; onClose: () => void }): ReactNode {
  const { id, title, permissions, asksTo } = droplet;
  return (
    <FormDialog
      title={`${title} asks for permissions`}
      verb="Agree and switch on"
      isDangerous={permissions?.programs}
      onClose={onClose}
      onSubmit={() => api.droplets.setEnabled(id, true, permissions)}
    >
      <Text size="sm">Besides using the network and reading its own folder, it may then:</Text>
      <ul>
        {asksTo?.map((permission) => (
          <li key={permission}>{permission}</li>
        ))}
      </ul>
    </FormDialog>
  );
}

function DropletMenu({ droplet }: { droplet: Droplet }): ReactNode {
  const [dialog, setDialog] = useState<'output' | 'rules' | 'uninstall'>();
  const hasRules = !useMe().isAlone || droplet.actsAs === 'caller' || droplet.approver === 'other';
  const onClose = (): void => setDialog(undefined);
  const save = useAction(async () =>
    download(`${droplet.id}.json`, 'application/json', asJson(await api.droplets.export(droplet.id))),
  );
  return (
    <>
      <MoreMenu of={droplet.title}>
        {droplet.kind === 'module' ? (
          <Menu.Item onClick={() => setDialog('output')}>Show its output</Menu.Item>
        ) : (
          <Menu.Item onClick={() => save.mutate()}>Export</Menu.Item>
        )}
        {hasRules && <Menu.Item onClick={() => setDialog('rules')}>Accounts and approvers…</Menu.Item>}
        <Menu.Item data-tone="red" onClick={() => setDialog('uninstall')}>
          Uninstall…
        </Menu.Item>
      </MoreMenu>
      {dialog === 'output' && (
        <Dialog title={`Output of ${droplet.title}`} size="xl" onClose={onClose}>
          {droplet.output ? (
            <CodeBlock label="Output">{droplet.output}</CodeBlock>
          ) : (
            <Hint>It has printed nothing.</Hint>
          )}
        </Dialog>
      )}
      {dialog === 'rules' && <RulesDialog droplet={droplet} onClose={onClose} />}
      {dialog === 'uninstall' && (
        <FormDialog
          title={`Uninstall ${droplet.title}?`}
          verb="Uninstall"
          isDangerous
          onClose={onClose}
          onSubmit={() => api.droplets.uninstall(droplet.id)}
        >
          <Text size="sm">Its tools, their versions and all that it has stored are deleted.</Text>
        </FormDialog>
      )}
    </>
  );
}
