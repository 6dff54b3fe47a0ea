import { Alert, SegmentedControl } from '@mantine/core';
import { SearchX, TriangleAlert } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { type CallAnswer, isKeptFile, type Json, type JsonObject, type Row, type Tool } from '#client';
import { useHasRole } from '../api/me.js';
import { CorrectableRows, isCorrectable } from '../pointing/correctable-rows.js';
import { For } from '../ui/for-role.js';
import { asJson, asText, counted, duration, isRecord, strategyName } from '../format.js';
import { Panel } from '../ui/page.js';
import { RowsTable } from '../ui/rows-table.js';
import { Empty } from '../ui/states.js';
import { CodeBlock, Facts, To } from '../ui/text.js';
import { ResultDownloads } from '../ui/result-downloads.js';
import { SaveFile } from './saved-file.js';

interface Props {
  tool: string;
  answer: CallAnswer<Json>;
  /** The call that gave it, by which its rows can be corrected. */
  call?: { tool: Tool; input: JsonObject };
}

export function ResultPanel({ tool, answer: { result, meta }, call }: Props): ReactNode {
  const [view, setView] = useState('Table');
  const rows = useMemo(() => rowsIn(result), [result]);
  const isTable = rows !== undefined && view === 'Table';
  const canCorrect = useHasRole('builder') && call !== undefined && isCorrectable(call.tool);
  const facts = [
    Array.isArray(result) && (meta.hasMore ? 'First ' : '') + counted(result.length, 'row'),
    duration(meta.durationMs),
    meta.cached ? `cached ${duration(meta.ageMs ?? 0)} ago` : meta.shared && 'shared with another call',
    meta.requests !== undefined && !meta.fetchedAt && counted(meta.requests, 'request'),
    strategyName(meta.strategy),
    ...(meta.parts ?? []).map(
      ({ unmatched }, at) => unmatched > 0 && `step ${at + 1} had nothing for ${counted(unmatched, 'row')}`,
    ),
  ];

  return (
    <Panel
      title="Result"
      lead={<span role="status">{facts.filter(Boolean).join(' · ')}</span>}
      actions={
        <>
          {rows && (
            <SegmentedControl size="xs" aria-label="View" data={['Table', 'JSON']} value={view} onChange={setView} />
          )}
          {isKeptFile(result) ? (
            <SaveFile file={result} />
          ) : (
            <ResultDownloads tool={tool} result={result} rows={rows} />
          )}
        </>
      }
    >
      {meta.fallbackReason && (
        <Alert color="yellow" icon={<TriangleAlert />} title="The recipe failed, so the browser answered">
          {meta.fallbackReason} {meta.heal?.job && <To href={`/jobs/${meta.heal.job}`}>Follow the heal</To>}
        </Alert>
      )}
      {meta.heal?.status === 'healed' && (
        <Alert color="green" title="The site had changed, and the tool was healed">
          <For only="builder">
            <To href={`/tools/${tool}/versions`}>See what changed</To>
          </For>
        </Alert>
      )}
      {!isTable && <CodeBlock label="Result">{typeof result === 'string' ? result : asJson(result)}</CodeBlock>}
      {isTable && (!canCorrect || rows.length === 0) && <Rows rows={rows} isRecord={!Array.isArray(result)} />}
      {/* Only hidden, so that a look at the JSON loses no correction. */}
      {rows && canCorrect && (
        <div hidden={!isTable}>
          <CorrectableRows label="Result" {...call} rows={rows} />
        </div>
      )}
    </Panel>
  );
}

function Rows({ rows, isRecord }: { rows: Row[]; isRecord: boolean }): ReactNode {
  if (isRecord) return <RecordFacts record={rows[0]!} />;
  if (rows.length > 0) return <RowsTable label="Result" rows={rows} />;
  return (
    <Empty icon={SearchX} title="No rows">
      The site has nothing for this input.
    </Empty>
  );
}

export function RecordFacts({ record }: { record: Row }): ReactNode {
  return <Facts of={Object.fromEntries(Object.entries(record).map(([name, value]) => [name, asText(value) || '–']))} />;
}

/** A module's tool may return anything. */
function rowsIn(result: Json): Row[] | undefined {
  const rows = Array.isArray(result) ? result : [result];
  return rows.every(isRecord) ? (rows as Row[]) : undefined;
}
