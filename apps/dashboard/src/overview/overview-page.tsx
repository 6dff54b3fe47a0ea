import { Button } from '@mantine/core';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { RunsPanel } from '../runs/runs-panel.js';
import { StatisticsPanel } from '../runs/statistics-panel.js';
import { For } from '../ui/for-role.js';
import { Page } from '../ui/page.js';
import { Attention } from './attention.js';

export function OverviewPage(): ReactNode {
  return (
    <Page
      title="Overview"
      actions={
        <For only="builder">
          <Button component={Link} href="/build" leftSection={<Plus />}>
            Build a tool
          </Button>
        </For>
      }
    >
      <Attention />
      <StatisticsPanel />
      <RunsPanel />
    </Page>
  );
}
