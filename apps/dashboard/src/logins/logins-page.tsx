import { Badge, Button, Code, Group, Menu, Text } from '@mantine/core';
import { KeyRound, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import type { Login } from '#client';
import { useHasRole } from '../api/me.js';
import { useAction } from '../api/queries.js';
import { api } from '../api/session.js';
import { loginName, useConnections, useLogins } from '../api/shared.js';
import { DeleteDialog } from '../ui/delete-dialog.js';
import { asSentence } from '../format.js';
import { Listed } from '../ui/listed.js';
import { MoreMenu } from '../ui/more-menu.js';
import { Page, Panel } from '../ui/page.js';
import { Empty } from '../ui/states.js';
import { Status } from '../ui/status.js';
import { Hint, To, When } from '../ui/text.js';
import { LoginDialog } from './login-dialog.js';

/** `updating` is the id of the login whose form is open. */
export function LoginsPage({ updating }: { updating?: string }): ReactNode {
  const [isAdding, setIsAdding] = useState(false);
  const unconnected = (useConnections().data ?? []).filter(({ login }) => !login);
  const add = (
    <Button leftSection={<Plus />} onClick={() => setIsAdding(true)}>
      Add a login
    </Button>
  );
  return (
    <Page title="Logins" lead="toolDrop signs in with these, and again whenever a session ends." actions={add}>
      {unconnected.length > 0 && (
        <Panel title="Sites that need your own account">
          {unconnected.map(({ site }) => (
            <To key={site} href={`/connect/${encodeURIComponent(site)}`}>
              Connect {new URL(site).host}
            </To>
          ))}
        </Panel>
      )}
      <Panel>
        <Listed
          list={useLogins()}
          empty={
            <Empty icon={KeyRound} title="No logins yet" action={add}>
              Add one to build tools for pages that need signing in.
            </Empty>
          }
        >
          {(logins) => (
            <ul className="plain-list divided">
              {logins.map((login) => (
                <LoginRow key={login.id} login={login} isUpdating={login.id === updating} />
              ))}
            </ul>
          )}
        </Listed>
      </Panel>
      <Hint>
        For a site with a passkey, a push message or a CAPTCHA, sign in by hand:{' '}
        <Code>tooldrop login URL --browser</Code>
      </Hint>
      {isAdding && <LoginDialog onClose={() => setIsAdding(false)} />}
    </Page>
  );
}

function LoginRow({ login, isUpdating }: { login: Login; isUpdating: boolean }): ReactNode {
  const [, navigate] = useLocation();
  const [isDeleting, setIsDeleting] = useState(false);
  const update = (): void => navigate(`/logins/${login.id}`, { replace: true });
  const signIn = useAction(() => api.logins.signIn(login.id), { onDone: ({ id }) => navigate(`/jobs/${id}`) });
  const mayChange = useHasRole('admin') || login.personal;
  const confirm = useAction(() => api.logins.confirm(login.id));
  return (
    <Group component="li" gap="xs">
      <div className="grow">
        <Text fw={550}>{loginName(login)}</Text>
        <Hint>
          {login.kind === 'password' ? 'Password' : 'Token or cookies'} for {login.site}
          {login.provider && login.provider !== login.site && ` · signs in at ${login.provider}`}
          {login.signedInAt && (
            <>
              {' '}
              · signed in <When time={login.signedInAt} />
            </>
          )}
        </Hint>
        {login.problem && (
          <Text size="sm" data-tone="red">
            {asSentence(login.problem.detail)}
          </Text>
        )}
        {login.status === 'paused' && (
          <Text size="sm" data-tone="yellow">
            Paused since the restore. Confirm it if toolDrop may still use it.
          </Text>
        )}
        {login.job && <To href={`/jobs/${login.job}`}>Enter the code that the site sent</To>}
      </div>
      <Group gap="xs">
        {login.personal && <Badge color="gray">Personal</Badge>}
        <Status of={login.status} />
        {mayChange && login.status === 'paused' && (
          <Button
            size="xs"
            aria-label={`Confirm ${loginName(login)}`}
            loading={confirm.isPending}
            onClick={() => confirm.mutate()}
          >
            Confirm
          </Button>
        )}
        {mayChange && login.problem && (
          <Button variant="default" size="xs" aria-label={`Update ${loginName(login)}`} onClick={update}>
            Update
          </Button>
        )}
        {mayChange && (
          <MoreMenu of={loginName(login)}>
            {login.kind === 'password' && <Menu.Item onClick={() => signIn.mutate()}>Sign in now</Menu.Item>}
            <Menu.Item onClick={update}>Update…</Menu.Item>
            <Menu.Item data-tone="red" onClick={() => setIsDeleting(true)}>
              Delete…
            </Menu.Item>
          </MoreMenu>
        )}
      </Group>
      {mayChange && isUpdating && <LoginDialog login={login} onClose={() => navigate('/logins', { replace: true })} />}
      {isDeleting && (
        <DeleteDialog kind="login" id={login.id} routes={api.logins} onClose={() => setIsDeleting(false)}>
          The secrets and the session of {loginName(login)} are deleted.
        </DeleteDialog>
      )}
    </Group>
  );
}
