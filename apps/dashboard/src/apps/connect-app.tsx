import { Button, Group, Text, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { App, AppWithKey } from '#client';
import { useHasRole } from '../api/me.js';
import { useAction } from '../api/queries.js';
import { api } from '../api/session.js';
import { useAbout, useSettings } from '../api/shared.js';
import { Choice } from '../ui/choice.js';
import { Problem } from '../ui/states.js';
import { CodeBlock, Hint } from '../ui/text.js';
import { CLIENTS } from './configurations.js';
import { LEAST_RIGHTS, RightsChoice } from './rights-choice.js';

const FIRST_CLIENT = Object.keys(CLIENTS)[0]!;

/** Approves an app, and gives the configuration for it. */
export function ConnectApp({ onApproved }: { onApproved?: (app: App) => void }): ReactNode {
  const [client, setClient] = useState(FIRST_CLIENT);
  const [name, setName] = useState('');
  const [rights, setRights] = useState(LEAST_RIGHTS);
  const [isMcpOn, isAdmin] = [useSettings().data?.mcp, useHasRole('admin')];
  const approve = useAction(
    async () => {
      if (!isMcpOn && isAdmin) await api.settings.change({ mcp: true });
      return api.apps.add({ name: name.trim() || client, ...rights });
    },
    { showsError: true, onDone: onApproved },
  );

  if (approve.data) return <Configuration app={approve.data} firstClient={client} />;
  return (
    <>
      <Choice label="Your app" options={Object.keys(CLIENTS)} value={client} onChange={setClient} />
      <TextInput
        label="Name it"
        placeholder={client}
        maw={320}
        value={name}
        onChange={({ target }) => setName(target.value)}
      />
      <RightsChoice of="the app" value={rights} onChange={setRights} />
      {isMcpOn && (
        <Hint>An app that knows OAuth needs no key: give it {location.origin}/mcp, and it will ask you here.</Hint>
      )}
      {isMcpOn === false && !isAdmin && <Hint>The app works once an admin has turned on MCP.</Hint>}
      <Problem error={approve.error} />
      <Group>
        <Button loading={approve.isPending} onClick={() => approve.mutate()}>
          {isMcpOn || !isAdmin ? 'Approve the app' : 'Turn on MCP and approve the app'}
        </Button>
      </Group>
    </>
  );
}

export function Configuration({ app, firstClient }: { app: AppWithKey; firstClient: string }): ReactNode {
  const [client, setClient] = useState(Object.hasOwn(CLIENTS, firstClient) ? firstClient : FIRST_CLIENT);
  const command = useAbout()?.command ?? ['tooldrop'];
  const { place, text } = CLIENTS[client]!;
  return (
    <>
      <Choice label="Your app" options={Object.keys(CLIENTS)} value={client} onChange={setClient} />
      <Text size="sm">{place}</Text>
      <CodeBlock label="Configuration">{text({ origin: location.origin, key: app.key, command })}</CodeBlock>
      <Hint>
        It holds the key of “{app.name}”, which is shown only now. If you lose it, make a new one in Settings.
      </Hint>
    </>
  );
}
