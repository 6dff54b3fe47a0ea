import { Button } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Run, RunStatus } from '#client';
import { useList } from '../api/queries.js';
import { api } from '../api/session.js';
import { useOwnerNames } from '../api/shared.js';
import { ToolLink } from '../ui/tool-link.js';
import { type Column, DataTable } from '../ui/data-table.js';
import { duration, strategyName } from '../format.js';
import { Listed } from '../ui/listed.js';
import { Panel } from '../ui/page.js';
import { Status } from '../ui/status.js';
import { Hint, When } from '../ui/text.js';
import { RunDialog } from './run-dialog.js';
import { StatusFilter } from './status-filter.js';

const WAYS = { rest: 'REST', mcp: 'MCP', watch: 'watch', batch: 'batch' };

/** Of one tool, or of all. */
export function RunsPanel({ tool }: { tool?: string }): ReactNode {
  const [status, setStatus] = useState<RunStatus>();
  const runs = useList(['runs', tool, status], (cursor) => api.runs.list({ tool, status, limit: 10, cursor }));
  const nameOf = useOwnerNames();
  const [opened, setOpened] = useState<Run>();
  const columns: Column<Run>[] = [
    tool
      ? { title: 'Strategy', kind: 'tight', cell: (run) => strategyName(run.strategy) || '–' }
      : { title: 'Tool', kind: 'tight', cell: (run) => <ToolLink name={run.tool} isQuiet /> },
    { title: 'Status', cell: (run) => <Status of={run.status} /> },
    { title: 'Caller', kind: 'tight', cell: (run) => `${nameOf(run)}, by ${WAYS[run.via]}` },
    { title: 'When', kind: 'tight', cell: (run) => <When time={run.startedAt} /> },
    { title: 'Rows', kind: 'number', cell: (run) => run.rowCount ?? '–' },
    { title: 'Took', kind: 'number', cell: (run) => duration(run.durationMs) },
    {
      title: 'Details',
      kind: 'actions',
      cell: (run) => (
        <Button
          variant="subtle"
          size="compact-sm"
          aria-label={`Details of run ${run.id}`}
          onClick={() => setOpened(run)}
        >
          Details
        </Button>
      ),
    },
  ];
  return (
    <Panel title="Runs" actions={<StatusFilter value={status} onChange={setStatus} />}>
      <Listed list={runs} empty={<Hint>{status ? `No run has ${status}.` : 'Nothing has been called yet.'}</Hint>}>
        {(items) => <DataTable label="Runs" items={items} columns={columns} />}
      </Listed>
      {opened && <RunDialog run={opened} onClose={() => setOpened(undefined)} />}
    </Panel>
  );
}
