import { Badge, Button, Group, Text } from '@mantine/core';
import { Link2, Plus, Wrench } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { Tool } from '#client';
import { useAllTools } from '../api/shared.js';
import { isCorrectable } from '../pointing/correctable-rows.js';
import { inWords, strategyName } from '../format.js';
import { For } from '../ui/for-role.js';
import { Listed } from '../ui/listed.js';
import { Page, Panel } from '../ui/page.js';
import { SearchBox } from '../ui/search-box.js';
import { Empty } from '../ui/states.js';
import { Hint, To } from '../ui/text.js';
import { ToolBadges, ToolSwitch } from './tool-state.js';

export function ToolsPage(): ReactNode {
  const all = useAllTools();
  const tools = { ...all, data: all.data?.filter(({ isDropletEnabled }) => isDropletEnabled) };
  const [search, setSearch] = useState('');
  const build = (
    <For only="builder">
      <Button component={Link} href="/build" leftSection={<Plus />}>
        Build a tool
      </Button>
    </For>
  );
  return (
    <Page
      title="Tools"
      lead="Those of the droplets that are switched on."
      actions={
        <>
          <SearchBox label="Search tools" value={search} onChange={setSearch} />
          {tools.data?.some(isCorrectable) && (
            <For only="builder">
              <Button component={Link} href="/chain" variant="default" leftSection={<Link2 />}>
                Chain tools
              </Button>
            </For>
          )}
          {build}
        </>
      }
    >
      <Listed
        list={tools}
        empty={
          <Panel>
            <Empty icon={Wrench} title="No tools yet" action={build}>
              Build one from a website, or switch a droplet on in the <To href="/store">Store</To>.
            </Empty>
          </Panel>
        }
      >
        {(items) => <Droplets tools={items.filter((tool) => matches(tool, search))} />}
      </Listed>
    </Page>
  );
}

function matches({ name, title, summary }: Tool, search: string): boolean {
  const text = `${name} ${title} ${summary}`.toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

function Droplets({ tools }: { tools: Tool[] }): ReactNode {
  if (tools.length === 0) return <Hint>No tool matches.</Hint>;
  return [...new Set(tools.map(({ droplet }) => droplet))].sort().map((droplet) => (
    <Panel key={droplet} title={inWords(droplet)}>
      <ul className="plain-list divided">
        {tools
          .filter((tool) => tool.droplet === droplet)
          .map((tool) => (
            <Group component="li" key={tool.name} gap="6px 32px">
              <div className="grow">
                <To href={`/tools/${tool.name}`}>{tool.title}</To>
                <Text size="sm" c="dimmed" lineClamp={2}>
                  {tool.summary}
                </Text>
              </div>
              <Group gap={6}>
                {tool.strategy && <Badge color="gray">{strategyName(tool.strategy)}</Badge>}
                <ToolBadges tool={tool} />
                <ToolSwitch tool={tool} />
              </Group>
            </Group>
          ))}
      </ul>
    </Panel>
  ));
}
