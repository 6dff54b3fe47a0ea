import { Box } from '@mantine/core';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { Page, Panel } from '../ui/page.js';
import { BuildForm } from './build-form.js';

export function BuildPage(): ReactNode {
  const [, navigate] = useLocation();
  return (
    <Page
      title="Build a tool"
      lead="toolDrop does the task once in a browser, then works out the quickest way to repeat it."
    >
      <Box maw={820}>
        <Panel>
          <BuildForm onStarted={({ id }) => navigate(`/jobs/${id}`)} />
        </Panel>
      </Box>
    </Page>
  );
}
