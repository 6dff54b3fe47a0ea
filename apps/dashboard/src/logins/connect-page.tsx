import { Button, Group, Text } from '@mantine/core';
import { KeyRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import type { Login } from '#client';
import { useMe } from '../api/me.js';
import { useAction } from '../api/queries.js';
import { api } from '../api/session.js';
import { loginName, useConnections, useLogins } from '../api/shared.js';
import { asSentence } from '../format.js';
import { Page, Panel } from '../ui/page.js';
import { Empty, Loaded } from '../ui/states.js';
import { Status } from '../ui/status.js';
import { Hint, To } from '../ui/text.js';
import { LoginDialog } from './login-dialog.js';

/** Where `connectUrl` leads. Anybody can write such a link, so it asks only for a site that toolDrop knows the person by. */
export function ConnectPage({ site: encoded }: { site: string }): ReactNode {
  const [connections, logins, me] = [useConnections(), useLogins(), useMe()];
  const isMeant = ({ site }: { site: string }): boolean => [site, encodeURIComponent(site)].includes(encoded);
  const connection = connections.data?.find(isMeant);
  const login = logins.data?.findLast((each) => each.personal && isMeant(each));
  const url = login?.url ?? connection?.url;
  return (
    <Page title="Connect your account" lead={`You are signed in to toolDrop as ${me.name}.`}>
      <Loaded<unknown> query={connections.data ? logins : connections}>
        {() =>
          url ? (
            <Account url={url} login={login} />
          ) : (
            <Panel>
              <Empty icon={KeyRound} title="No tool of yours needs an account on that site">
                Your logins are under <To href="/logins">Logins</To>.
              </Empty>
            </Panel>
          )
        }
      </Loaded>
    </Page>
  );
}

function Account({ url, login }: { url: string; login?: Login }): ReactNode {
  const [, navigate] = useLocation();
  const [isOpen, setIsOpen] = useState(false);
  const signIn = useAction(() => api.logins.signIn(login!.id), { onDone: ({ id }) => navigate(`/jobs/${id}`) });
  const needsLogin = !login || login.problem !== undefined;
  return (
    <Panel
      title={new URL(url).origin}
      lead="Your calls and your apps’ calls sign in there as you. No agent sees what you type here."
      actions={login && <Status of={login.status} />}
    >
      {login?.problem && (
        <Text size="sm" data-tone="red">
          {asSentence(login.problem.detail)}
        </Text>
      )}
      {login && !needsLogin && <Hint>Connected as {loginName(login)}. You can make your call again.</Hint>}
      <Group gap="xs">
        <Button variant={needsLogin ? undefined : 'default'} onClick={() => setIsOpen(true)}>
          {login ? 'Renew the login' : 'Give your login'}
        </Button>
        {login?.kind === 'password' && (
          <Button variant="default" loading={signIn.isPending} onClick={() => signIn.mutate()}>
            Sign in now
          </Button>
        )}
      </Group>
      {isOpen && <LoginDialog login={login} url={url} isPersonal onClose={() => setIsOpen(false)} />}
    </Panel>
  );
}
