import { Badge, Button, Group, Menu, Text } from '@mantine/core';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Invitation, User, UserWithKey } from '#client';
import { useAction } from '../api/queries.js';
import { api } from '../api/session.js';
import { useUsers } from '../api/shared.js';
import { FormDialog } from '../ui/dialogs.js';
import { counted } from '../format.js';
import { MoreMenu } from '../ui/more-menu.js';
import { Page, Panel } from '../ui/page.js';
import { Loaded } from '../ui/states.js';
import { Hint } from '../ui/text.js';
import { InvitationDialog } from './invitation-dialog.js';
import { KeyDialog } from './key-dialog.js';
import { PersonDialog } from './person-dialog.js';
import { rolesInWords } from './roles.js';

export function PeoplePage(): ReactNode {
  const [isAdding, setIsAdding] = useState(false);
  const [added, setAdded] = useState<UserWithKey | Invitation>();
  return (
    <Page
      title="People"
      lead="A change holds from the person’s next request, and for their apps too."
      actions={
        <Button leftSection={<Plus />} onClick={() => setIsAdding(true)}>
          Add a person
        </Button>
      }
    >
      <Panel>
        <Loaded query={useUsers()}>
          {(users) => (
            <ul className="plain-list divided">
              {users.map((user) => (
                <PersonRow key={user.id} user={user} onInvited={setAdded} />
              ))}
            </ul>
          )}
        </Loaded>
      </Panel>
      {isAdding && <PersonDialog onAdded={setAdded} onClose={() => setIsAdding(false)} />}
      {added && 'url' in added && <InvitationDialog invitation={added} onClose={() => setAdded(undefined)} />}
      {added && 'key' in added && <KeyDialog user={added} onClose={() => setAdded(undefined)} />}
    </Page>
  );
}

function PersonRow({ user, onInvited }: { user: User; onInvited: (invitation: Invitation) => void }): ReactNode {
  const { id, name, email, droplets, tools, isOperator, isPaused, isInvited } = user;
  const [dialog, setDialog] = useState<'edit' | 'delete'>();
  const onClose = (): void => setDialog(undefined);
  const confirm = useAction(() => api.users.confirm(id));
  const invite = useAction(() => api.users.inviteAgain(id), { onDone: onInvited });
  const facts = [
    email,
    isInvited && 'Has not joined yet',
    isOperator && 'Holds the operator’s key',
    droplets !== 'all' && `Held to ${counted(droplets.length, 'droplet')}`,
    tools !== 'all' && `Held to ${counted(tools.length, 'tool')}`,
  ];
  return (
    <Group component="li" gap="xs">
      <div className="grow">
        <Text fw={550}>{name}</Text>
        <Hint>{facts.filter(Boolean).join(' · ')}</Hint>
        {isPaused && (
          <Text size="sm" data-tone="yellow">
            Paused since the restore. Confirm them if their key and these roles still hold.
          </Text>
        )}
      </div>
      <Group gap="xs">
        <Badge color="gray">{rolesInWords(user.roles)}</Badge>
        {isPaused && (
          <Button size="xs" aria-label={`Confirm ${name}`} loading={confirm.isPending} onClick={() => confirm.mutate()}>
            Confirm
          </Button>
        )}
        <MoreMenu of={name}>
          <Menu.Item onClick={() => setDialog('edit')}>Edit…</Menu.Item>
          {isInvited && <Menu.Item onClick={() => invite.mutate()}>Make a new link</Menu.Item>}
          {!isOperator && (
            <Menu.Item data-tone="red" onClick={() => setDialog('delete')}>
              Delete…
            </Menu.Item>
          )}
        </MoreMenu>
      </Group>
      {dialog === 'edit' && <PersonDialog user={user} onClose={onClose} />}
      {dialog === 'delete' && (
        <FormDialog
          title={`Delete ${name}?`}
          verb="Delete"
          isDangerous
          onClose={onClose}
          onSubmit={() => api.users.remove(id)}
        >
          <Text size="sm">
            Their key, apps, watches and personal logins end, and their waiting calls are denied. The tools that they
            built stay.
          </Text>
        </FormDialog>
      )}
    </Group>
  );
}
