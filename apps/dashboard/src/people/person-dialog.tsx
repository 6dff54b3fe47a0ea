import { Checkbox, MultiSelect, Stack, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Invitation, Reach, Role, User, UserWithKey } from '#client';
import { api } from '../api/session.js';
import { loginName, useLogins } from '../api/shared.js';
import { DropletChoice } from '../apps/droplet-choice.js';
import { ToolChoice } from '../apps/tool-choice.js';
import { FormDialog, typed } from '../ui/dialogs.js';
import { FURTHER_ROLES } from './roles.js';

const UNHELD: Reach = { droplets: 'all', tools: 'all', logins: [] };

interface Props {
  /** Without one, a person is added. */
  user?: User;
  onAdded?: (added: UserWithKey | Invitation) => void;
  onClose: () => void;
}

export function PersonDialog({ user, onAdded, onClose }: Props): ReactNode {
  const [roles, setRoles] = useState(user?.roles.filter((role): boolean => role !== 'member') ?? []);
  const [reach, setReach] = useState<Reach>(user ?? UNHELD);
  const change = (changes: Partial<Reach>): void => setReach({ ...reach, ...changes });
  const shared = (useLogins().data ?? []).filter(({ personal }) => !personal);
  const isAdmin = roles.includes('admin');
  const save = (form: FormData): Promise<unknown> => {
    const { droplets, tools, logins } = isAdmin ? UNHELD : reach;
    const [name = '', email] = [typed(form, 'name')?.trim(), typed(form, 'email')?.trim()];
    const details = { name, email, roles, droplets, tools, logins };
    if (user) return api.users.change(user.id, details);
    const person = { ...details, email: email ?? '' };
    return form.has('isInvited') ? api.users.invite(person).then(onAdded) : api.users.add(person).then(onAdded);
  };
  return (
    <FormDialog
      title={user?.name ?? 'Add a person'}
      size="lg"
      verb={user ? 'Save' : 'Add'}
      onClose={onClose}
      onSubmit={save}
    >
      <TextInput name="name" label="Name" defaultValue={user?.name} required data-autofocus />
      <TextInput name="email" type="email" label="Email" defaultValue={user?.email} required={!user?.isOperator} />
      {!user && (
        <Checkbox
          name="isInvited"
          defaultChecked
          label="Invite them by a one-time link"
          description="Then only they see their key. Otherwise you get it to pass on."
        />
      )}
      <Checkbox.Group
        label="Roles"
        description={
          user?.hasGroupRoles
            ? 'Their groups at the provider set these again at their next sign-in.'
            : 'Everybody is a member, who calls tools and has their own apps, logins and watches.'
        }
        value={roles}
        onChange={(chosen) => setRoles(chosen as Role[])}
      >
        <Stack gap="xs" mt="xs">
          {FURTHER_ROLES.map(([role, title, description]) => (
            <Checkbox key={role} value={role} label={title} description={description} disabled={user?.isOperator} />
          ))}
        </Stack>
      </Checkbox.Group>
      {!isAdmin && (
        <>
          <DropletChoice
            label="Droplets that they can use"
            value={reach.droplets}
            onChange={(droplets) => change({ droplets })}
            mayBuild={false}
          />
          <ToolChoice droplets={reach.droplets} value={reach.tools} onChange={(tools) => change({ tools })} />
          {shared.length > 0 && (
            <MultiSelect
              label="Shared logins that they may name"
              data={shared.map((login) => ({ value: login.id, label: loginName(login) }))}
              value={reach.logins}
              onChange={(logins) => change({ logins })}
            />
          )}
        </>
      )}
    </FormDialog>
  );
}
