import { Button, Switch } from '@mantine/core';
import { Bot, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useHasRole } from '../api/me.js';
import { useAction } from '../api/queries.js';
import { api } from '../api/session.js';
import { useApps, useSettings } from '../api/shared.js';
import { AppRequests } from '../apps/app-requests.js';
import { AppRow } from '../apps/app-row.js';
import { ConnectApp } from '../apps/connect-app.js';
import { Dialog } from '../ui/dialogs.js';
import { Listed } from '../ui/listed.js';
import { Panel } from '../ui/page.js';
import { Empty, Loaded } from '../ui/states.js';
import { CodeBlock } from '../ui/text.js';

export function McpTab(): ReactNode {
  const toggle = useAction((mcp: boolean) => api.settings.change({ mcp }));
  const [isConnecting, setIsConnecting] = useState(false);
  const isAdmin = useHasRole('admin');
  return (
    <>
      <Panel
        title="MCP"
        lead="Nothing reaches an AI app until you turn on MCP, approve that app, and allow “Browse and manage droplets”."
      >
        <Loaded query={useSettings()}>
          {({ mcp }) => (
            <>
              <Switch
                label="Turn on MCP"
                description={isAdmin ? undefined : 'An admin switches this.'}
                disabled={!isAdmin}
                size="md"
                withThumbIndicator={false}
                checked={toggle.isPending ? toggle.variables : mcp}
                onChange={({ target }) => toggle.mutate(target.checked)}
              />
              {mcp && <CodeBlock label="The MCP address">{`${location.origin}/mcp`}</CodeBlock>}
            </>
          )}
        </Loaded>
      </Panel>
      <AppRequests />
      <Panel
        title="Apps"
        lead="A change holds from the app’s next request."
        actions={
          <Button leftSection={<Plus />} onClick={() => setIsConnecting(true)}>
            Connect an app
          </Button>
        }
      >
        <Listed
          list={useApps()}
          empty={
            <Empty icon={Bot} title="No app is approved">
              Connect Claude, Cursor, VS Code or any other MCP client.
            </Empty>
          }
        >
          {(apps) => (
            <ul className="plain-list divided">
              {apps.map((app) => (
                <AppRow key={app.id} app={app} />
              ))}
            </ul>
          )}
        </Listed>
      </Panel>
      {isConnecting && (
        <Dialog title="Connect an app" size="xl" onClose={() => setIsConnecting(false)}>
          <ConnectApp />
        </Dialog>
      )}
    </>
  );
}
