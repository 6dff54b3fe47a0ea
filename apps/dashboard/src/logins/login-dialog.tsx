import { Checkbox, PasswordInput, SegmentedControl, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Login } from '#client';
import { useHasRole, useMe } from '../api/me.js';
import { api } from '../api/session.js';
import { addressOf } from '../format.js';
import { FormDialog, typed } from '../ui/dialogs.js';
import { Hint } from '../ui/text.js';

const KINDS = [
  { value: 'password', label: 'Password' },
  { value: 'session', label: 'Token or cookies' },
];

interface Props {
  /** The one whose secrets are replaced. Without it a new one is added. */
  login?: Login;
  /** Of a new one, if it is known. */
  url?: string;
  /** A new one is personal, and the form offers no choice. */
  isPersonal?: boolean;
  onSaved?: (login: Login) => void;
  onClose: () => void;
}

export function LoginDialog({ login, url, isPersonal, onSaved, onClose }: Props): ReactNode {
  const [kind, setKind] = useState<string>(login?.kind ?? 'password');
  const shownProvider = login?.provider === login?.site ? '' : (login?.provider ?? '');
  const [{ isAlone }, isAdmin] = [useMe(), useHasRole('admin')];
  const mayShare = isAdmin && !isPersonal;
  const save = async (form: FormData): Promise<void> => {
    const text = (field: string): string | undefined => typed(form, field);
    const value = text('value')?.trim();
    const named = text('provider')?.trim() ?? '';
    const provider = named === shownProvider ? undefined : named && addressOf(named);
    const secrets =
      kind === 'password'
        ? { username: text('username'), password: text('password'), totpSecret: text('totpSecret'), provider }
        : { headers: value === undefined ? undefined : { [text('header')!.trim()]: value } };
    const body = { url: addressOf(text('url') ?? ''), name: text('name'), ...secrets };
    const saved = await (login
      ? api.logins.replace(login.id, body)
      : api.logins.add({ ...body, personal: !mayShare || form.has('personal') }));
    onSaved?.(saved);
  };
  const kept = login && 'As it is';

  return (
    <FormDialog title={login ? 'Update the login' : 'Add a login'} verb="Save" onClose={onClose} onSubmit={save}>
      {!login && <SegmentedControl aria-label="Kind of login" data={KINDS} value={kind} onChange={setKind} />}
      <TextInput
        name="url"
        label={kind === 'password' ? 'Sign-in page' : 'Site'}
        placeholder="https://shop.example/sign-in"
        defaultValue={login?.url ?? url}
        required
        data-autofocus
      />
      {kind === 'password' ? (
        <>
          <TextInput
            name="username"
            label="User name"
            placeholder={login?.account}
            autoComplete="off"
            required={!login}
          />
          <PasswordInput
            name="password"
            label="Password"
            placeholder={kept}
            autoComplete="new-password"
            required={!login}
          />
          <PasswordInput
            name="totpSecret"
            label="Authenticator secret"
            description="If the site asks for six-digit codes."
            placeholder={kept}
            autoComplete="off"
          />
          <TextInput
            name="provider"
            label="Single sign-on provider"
            description="It alone is then given these secrets. Needed if the site offers several ways to sign in."
            placeholder="Optional"
            defaultValue={shownProvider}
          />
        </>
      ) : (
        <>
          <TextInput
            name="header"
            label="Header"
            description="Such as Authorization or Cookie."
            defaultValue="Authorization"
            required
            pattern=".*\S.*"
          />
          <PasswordInput
            name="value"
            label="Its value"
            placeholder={kept ?? 'Bearer …'}
            autoComplete="off"
            required={!login}
            pattern=".*\S.*"
          />
        </>
      )}
      <TextInput name="name" label="Label" placeholder="Optional" defaultValue={login?.name} />
      {!login && mayShare && !isAlone && (
        <Checkbox name="personal" label="Personal" description="Only you and your apps can use it." />
      )}
      {!login && !mayShare && <Hint>Only you and your apps can use it. An admin cannot.</Hint>}
      <Hint>Secrets are stored encrypted, used for this site only, and never shown again.</Hint>
    </FormDialog>
  );
}
