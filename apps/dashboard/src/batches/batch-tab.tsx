import { Button, FileInput, Group, NativeSelect, Stack } from '@mantine/core';
import { Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import { findColumn, inputsOfTable, type InputTable, readInputTable, type Tool } from '#client';
import { useAction, useList } from '../api/queries.js';
import { api } from '../api/session.js';
import { DataTable } from '../ui/data-table.js';
import { readText } from '../ui/files.js';
import { counted, inWords, valuesInWords } from '../format.js';
import { Listed } from '../ui/listed.js';
import { Panel } from '../ui/page.js';
import { Problem } from '../ui/states.js';
import { Status } from '../ui/status.js';
import { Hint, To, When } from '../ui/text.js';
import { progressInWords } from './progress.js';

const ROWS_PREVIEWED = 3;

interface Draft {
  table: InputTable;
  /** The place of each input's column. */
  columns: Map<string, number>;
}

export function BatchTab({ tool }: { tool: Tool }): ReactNode {
  const names = Object.keys(tool.inputSchema.properties ?? {});
  const [draft, setDraft] = useState<Draft>();
  const [fault, setFault] = useState<unknown>();
  const read = async (file: File | null): Promise<void> => {
    setDraft(undefined);
    setFault(undefined);
    if (!file) return;
    const table = readInputTable(await readText(file), names);
    const places = names.map((name) => [name, findColumn(table, name)] as const);
    setDraft({ table, columns: new Map(places.filter((pair): pair is [string, number] => pair[1] !== undefined)) });
  };
  return (
    <>
      <Panel title="Run it for many inputs" lead="The batch goes on when you close this page.">
        <FileInput
          label="Inputs"
          description={`A CSV file with up to 10,000 rows, and a header such as: ${names.join(', ')}`}
          placeholder="Choose a file"
          accept=".csv,.tsv,.txt"
          clearable
          clearButtonProps={{ 'aria-label': 'Remove the file' }}
          onChange={(file) => void read(file).catch(setFault)}
        />
        <Problem title="The file cannot be read" error={fault} />
        {draft && <Columns tool={tool} draft={draft} onChange={setDraft} />}
      </Panel>
      <EarlierBatches tool={tool.name} />
    </>
  );
}

function Columns({ tool, draft, onChange }: { tool: Tool; draft: Draft; onChange: (draft: Draft) => void }): ReactNode {
  const [, navigate] = useLocation();
  const { table, columns } = draft;
  const { inputSchema } = tool;
  const { properties = {}, required = [] } = inputSchema;
  const start = useAction(() => api.batches.start(tool.name, { inputs: inputsOfTable(table, columns, inputSchema) }), {
    onDone: ({ id }) => navigate(`/jobs/${id}`),
    showsError: true,
  });
  const choose = (name: string, place: string): void => {
    const chosen = new Map(columns);
    if (place === '') chosen.delete(name);
    else chosen.set(name, Number(place));
    onChange({ table, columns: chosen });
  };
  const titles = table.header.map((title, at) => ({ value: String(at), label: title || `Column ${at + 1}` }));
  const first = table.rows
    .slice(0, ROWS_PREVIEWED)
    .map((cells) => Object.fromEntries([...columns].map(([name, at]) => [name, cells[at]])));
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        start.mutate();
      }}
    >
      <Stack>
        <div className="columns inputs">
          {Object.keys(properties).map((name) => (
            <NativeSelect
              key={name}
              label={`Column for ${inWords(name).toLowerCase()}`}
              required={required.includes(name)}
              data={[{ value: '', label: required.includes(name) ? 'Choose one' : 'None' }, ...titles]}
              value={columns.get(name) ?? ''}
              onChange={({ target }) => choose(name, target.value)}
            />
          ))}
        </div>
        {table.skipped.length > 0 && <Hint>Left out above the header: {table.skipped.join(' · ')}</Hint>}
        {columns.size > 0 && <Hint>It begins with {first.map(valuesInWords).join('; ')}.</Hint>}
        <Problem title="The batch did not start" error={start.error} tool={tool.name} />
        <Group>
          <Button type="submit" leftSection={<Play />} loading={start.isPending} disabled={columns.size === 0}>
            Run {counted(table.rows.length, 'input')}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

function EarlierBatches({ tool }: { tool: string }): ReactNode {
  const jobs = useList(['batches', tool], (cursor) => api.jobs.list({ tool, kind: 'batch', limit: 10, cursor }));
  return (
    <Listed list={jobs} empty={null}>
      {(items) => (
        <Panel title="Batches">
          <DataTable
            label="Batches"
            items={items}
            columns={[
              { title: 'Batch', cell: (job) => <To href={`/jobs/${job.id}`}>{progressInWords(job.progress!)}</To> },
              { title: 'Status', cell: (job) => <Status of={job.status} /> },
              { title: 'Started', kind: 'tight', cell: (job) => <When time={job.createdAt} /> },
            ]}
          />
        </Panel>
      )}
    </Listed>
  );
}
