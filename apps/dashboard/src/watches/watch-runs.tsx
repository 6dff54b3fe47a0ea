import { Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { RunStatus, WatchRun } from '#client';
import { useList } from '../api/queries.js';
import { api } from '../api/session.js';
import { StatusFilter } from '../runs/status-filter.js';
import { causeOf } from '../ui/cause.js';
import { type Column, DataTable } from '../ui/data-table.js';
import { duration } from '../format.js';
import { Listed } from '../ui/listed.js';
import { Panel } from '../ui/page.js';
import { Status } from '../ui/status.js';
import { Hint, When } from '../ui/text.js';

const FINDINGS: Partial<Record<WatchRun['outcome'], string>> = {
  baseline: 'Noted how things are',
  unchanged: 'No change',
  changed: 'Rows changed',
  filtered: 'Only changes that it does not report',
};

const COLUMNS: Column<WatchRun>[] = [
  { title: 'When', kind: 'tight', cell: ({ at }) => <When time={at} /> },
  { title: 'Status', cell: ({ error }) => <Status of={error ? 'failed' : 'succeeded'} /> },
  {
    title: 'Found',
    kind: 'wide',
    cell: ({ outcome, error }) => <Text size="sm">{error ? causeOf(error) : FINDINGS[outcome]}</Text>,
  },
  { title: 'Rows', kind: 'number', cell: ({ rowCount }) => rowCount ?? '–' },
  { title: 'Took', kind: 'number', cell: ({ durationMs }) => duration(durationMs) },
];

export function WatchRuns({ id, refreshMs }: { id: string; refreshMs: number }): ReactNode {
  const [status, setStatus] = useState<RunStatus>();
  const runs = useList(
    ['watch runs', id, status],
    (cursor) => api.watches.runs(id, { status, limit: 10, cursor }),
    refreshMs,
  );
  return (
    <Panel title="Runs" actions={<StatusFilter value={status} onChange={setStatus} />}>
      <Listed list={runs} empty={<Hint>{status ? `No run has ${status}.` : 'It has not run yet.'}</Hint>}>
        {(items) => <DataTable label="Runs" items={items} columns={COLUMNS} />}
      </Listed>
    </Panel>
  );
}
