import { Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import type { ToolDetails } from '#client';
import { useHasRole } from '../api/me.js';
import { useRead } from '../api/queries.js';
import { api } from '../api/session.js';
import { BatchTab } from '../batches/batch-tab.js';
import { ChainTab } from '../chains/chain-tab.js';
import { RunsPanel } from '../runs/runs-panel.js';
import { StatisticsPanel } from '../runs/statistics-panel.js';
import { Page } from '../ui/page.js';
import { RouteTabs, type Tab } from '../ui/route-tabs.js';
import { Loaded } from '../ui/states.js';
import { RecipeTab } from '../tools/recipe-tab.js';
import { SnippetsTab } from './snippets-tab.js';
import { ToolActions } from './tool-actions.js';
import { ToolLoginDialog } from './tool-login-dialog.js';
import { ToolBadges, ToolNotice, ToolSwitch } from '../tools/tool-state.js';
import { TryTool } from './try-tool.js';
import { VersionsTab } from './versions-tab.js';

export function ToolPage({ name, tab }: { name: string; tab?: string }): ReactNode {
  return (
    <Loaded query={useRead(['tool', name], () => api.tools.get(name))}>
      {(tool) => <Body tool={tool} tab={tab} />}
    </Loaded>
  );
}

function Body({ tool, tab }: { tool: ToolDetails; tab?: string }): ReactNode {
  const [, navigate] = useLocation();
  const [hasTried, setHasTried] = useState(false);
  const [shownCode, setShownCode] = useState<string>();
  const isCompiled = tool.strategy !== undefined;
  const mayBatch = isCompiled && !tool.needsApproval && Object.keys(tool.inputSchema.properties ?? {}).length > 0;
  const [isBuilder, isAdmin] = [useHasRole('builder'), useHasRole('admin')];
  const health = useRead(isCompiled && isBuilder ? ['health', tool.name] : undefined, () =>
    api.tools.health(tool.name),
  ).data;
  const ofRecipe: Tab[] = [
    tool.chain
      ? { id: 'steps', label: 'Steps', content: <ChainTab name={tool.name} steps={tool.chain} /> }
      : { id: 'recipe', label: 'Recipe', content: <RecipeTab tool={tool} /> },
    ...(isBuilder ? [{ id: 'versions', label: 'Versions', content: <VersionsTab tool={tool} /> }] : []),
  ];
  const activity = (
    <>
      <StatisticsPanel tool={tool.name} />
      <RunsPanel tool={tool.name} />
    </>
  );
  return (
    <Page
      title={tool.title}
      parent={{ href: '/tools', label: 'Tools' }}
      status={<ToolBadges tool={tool} />}
      lead={
        <>
          {tool.summary}
          <Text className="mono" fz={13} mt={4}>
            {tool.name} · version {tool.version}
          </Text>
        </>
      }
      actions={
        <>
          <ToolSwitch tool={tool} isLabelled />
          {isCompiled && <ToolActions tool={tool} health={health} />}
        </>
      }
    >
      <ToolNotice tool={tool} health={health} skipsCalls={hasTried} shownCode={shownCode} />
      {tab === 'login' && tool.recipe && isAdmin && (
        <ToolLoginDialog tool={tool} onClose={() => navigate(`/tools/${tool.name}`, { replace: true })} />
      )}
      <RouteTabs
        base={`/tools/${tool.name}`}
        active={tab}
        tabs={[
          {
            id: 'try',
            label: 'Try it',
            content: <TryTool tool={tool} onCall={() => setHasTried(true)} onFault={setShownCode} />,
          },
          ...(mayBatch ? [{ id: 'batch', label: 'Batch', content: <BatchTab tool={tool} /> }] : []),
          { id: 'call', label: 'Code', content: <SnippetsTab tool={tool} /> },
          ...(isCompiled ? ofRecipe : []),
          { id: 'activity', label: 'Activity', content: activity },
        ]}
      />
    </Page>
  );
}
