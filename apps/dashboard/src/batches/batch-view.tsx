import { Button, Group, Progress, SegmentedControl, Stack, Text } from '@mantine/core';
import { RotateCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type BatchResults, type Job, type ResultFormat, resultsFile, resultsTable } from '#client';
import { useAction, useRead } from '../api/queries.js';
import { api } from '../api/session.js';
import { isOpen } from '../api/job.js';
import { BYTE_ORDER_MARK, SaveButton } from '../ui/result-downloads.js';
import { counted, faultOf } from '../format.js';
import { Panel } from '../ui/page.js';
import { RowsTable } from '../ui/rows-table.js';
import { Loaded, Problem } from '../ui/states.js';
import { Hint } from '../ui/text.js';
import { progressInWords } from './progress.js';

const INPUTS_SHOWN = 100;
const INPUTS_A_PAGE = 500;
const LIVE_MS = 2000;

export function BatchView({ job }: { job: Job }): ReactNode {
  const { total, succeeded, failed } = job.progress!;
  const retry = useAction(() => api.batches.retry(job.id));
  const again = !isOpen(job) && succeeded < total && (
    <Button leftSection={<RotateCw />} loading={retry.isPending} onClick={() => retry.mutate()}>
      {succeeded + failed === total ? 'Retry' : 'Go on with'} {counted(total - succeeded, 'input')}
    </Button>
  );
  return (
    <Stack>
      <Panel>
        <Group justify="space-between">
          <Text fw={550} role="status">
            {job.stage === 'queued' && isOpen(job) ? 'Waiting for a worker' : progressInWords(job.progress!)}
          </Text>
          {again}
        </Group>
        <Progress.Root size={8} aria-hidden>
          <Progress.Section value={(100 * succeeded) / total} color="green" animated={isOpen(job)} />
          <Progress.Section value={(100 * failed) / total} color="red" animated={isOpen(job)} />
        </Progress.Root>
      </Panel>
      <Problem title="The batch stopped" error={job.error} />
      <Results job={job} />
    </Stack>
  );
}

function Results({ job }: { job: Job }): ReactNode {
  const [view, setView] = useState('All');
  const { id, tool = '', endedAt } = job;
  const { total, succeeded } = job.progress!;
  const status = view === 'Failed' ? 'failed' : undefined;
  const page = useRead(
    ['batch results', id, status, endedAt],
    () => api.batches.results(id, { limit: INPUTS_SHOWN, status }),
    endedAt ? false : LIVE_MS,
  );
  const gone = faultOf(page.error);
  if (gone?.code === 'not_found') return <Hint>{gone.detail}</Hint>;

  const fileOf = async (format: ResultFormat): Promise<Blob> => {
    const readPage = (cursor?: string): Promise<BatchResults> =>
      api.batches.results(id, { cursor, status, limit: INPUTS_A_PAGE });
    // A browser keeps a large blob on its disk.
    const pieces = [new Blob([format === 'csv' ? BYTE_ORDER_MARK : ''])];
    for await (const piece of resultsFile(readPage, format)) pieces.push(new Blob([piece]));
    return new Blob(pieces);
  };
  const name = `${tool}-${status ?? 'batch'}`;
  const keptUntil = page.data?.keptUntil;
  return (
    <Panel
      title="Results"
      lead={keptUntil && `They are kept until ${new Date(keptUntil).toLocaleString('en', { dateStyle: 'medium' })}.`}
      actions={
        <>
          {(succeeded < total || status) && (
            <SegmentedControl size="xs" aria-label="Inputs" data={['All', 'Failed']} value={view} onChange={setView} />
          )}
          {endedAt && (
            <Button.Group>
              <SaveButton name={name} format="XLSX" write={() => fileOf('xlsx')} />
              <SaveButton name={name} format="CSV" write={() => fileOf('csv')} />
              <SaveButton name={name} format="JSONL" write={() => fileOf('jsonl')} />
            </Button.Group>
          )}
        </>
      }
    >
      <Loaded query={page}>
        {(results) => (
          <>
            {results.items.length === 0 ? (
              <Hint>{endedAt ? 'There are none.' : 'There are none yet.'}</Hint>
            ) : (
              <RowsTable
                label="Results"
                rows={resultsTable(status ? { ...results, columns: { ...results.columns, fields: [] } } : results).rows}
              />
            )}
            {results.next && <Hint>These are of the first {results.items.length} inputs. A download has all.</Hint>}
          </>
        )}
      </Loaded>
    </Panel>
  );
}
