import type { ReactNode } from 'react';
import { useHasRole, useMe } from '../api/me.js';
import { useAbout } from '../api/shared.js';
import { Page } from '../ui/page.js';
import { RouteTabs } from '../ui/route-tabs.js';
import { Hint, TemporalLink, To } from '../ui/text.js';
import { McpTab } from './mcp-tab.js';
import { ModelTab } from './model-tab.js';
import { NoticesTab } from './notices-tab.js';
import { SitesTab } from './sites-tab.js';

const TABS = [
  { id: 'mcp', label: 'MCP', content: <McpTab /> },
  { id: 'model', label: 'Model', content: <ModelTab /> },
  { id: 'notices', label: 'Notices', content: <NoticesTab /> },
  { id: 'sites', label: 'Sites', content: <SitesTab /> },
];

export function SettingsPage({ tab }: { tab?: string }): ReactNode {
  const about = useAbout();
  const [{ isAlone }, isAdmin] = [useMe(), useHasRole('admin')];
  return (
    <Page title="Settings" actions={<TemporalLink url={about?.temporalUiUrl} />}>
      <RouteTabs base="/settings" active={tab} tabs={isAdmin ? TABS : TABS.slice(0, 1)} />
      {isAlone && (
        <Hint>
          To share toolDrop with a team, <To href="/people">add people</To>.
        </Hint>
      )}
      {about && <Hint>toolDrop {about.version}</Hint>}
    </Page>
  );
}
