import { Button, Group, NativeSelect } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { loginName, useLogins } from '../api/shared.js';
import { LoginDialog } from './login-dialog.js';

interface Props {
  value: string;
  onChange: (id: string) => void;
  /** Offers only the logins for this origin. */
  site?: string;
  /** What it means to choose none. */
  none?: string;
}

/** The server settles whether `www.` or `https` is the same site. */
const nameOf = (origin: string): string => origin.replace(/^https?:\/\/(www\.)?/, '');

export function LoginSelect({ value, onChange, site, none = 'Nobody' }: Props): ReactNode {
  const all = useLogins().data;
  const logins = all?.filter((login) => site === undefined || nameOf(login.site) === nameOf(site)) ?? [];
  const isGone = value !== '' && all?.every(({ id }) => id !== value);
  const [isAdding, setIsAdding] = useState(false);
  return (
    <Group align="flex-end" gap="xs">
      <NativeSelect
        className="grow"
        label="Sign in as"
        data={[
          { value: '', label: none },
          ...(isGone ? [{ value, label: 'A deleted login' }] : []),
          ...logins.map((login) => ({ value: login.id, label: loginName(login) })),
        ]}
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
      <Button variant="default" onClick={() => setIsAdding(true)}>
        Add a login
      </Button>
      {isAdding && <LoginDialog url={site} onSaved={({ id }) => onChange(id)} onClose={() => setIsAdding(false)} />}
    </Group>
  );
}
