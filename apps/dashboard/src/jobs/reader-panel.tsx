import { Button, Checkbox, Group, Stack, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Job, ProposedReader } from '#client';
import { useAction, useRead } from '../api/queries.js';
import { api } from '../api/session.js';
import { Panel } from '../ui/page.js';
import { Problem } from '../ui/states.js';
import { CodeBlock, Hint } from '../ui/text.js';
import { type ReaderDraft, readerDraftOf, readerOfDraft } from './reader-draft.js';

const CODE = { spellCheck: false, autoCapitalize: 'none', styles: { input: { fontFamily: 'monospace' } } } as const;

interface FormProps {
  outline: string;
  first: ReaderDraft;
  /** A reader has been turned down, so its author is at work already. */
  startsOpen: boolean;
  send: (reader: ProposedReader) => Promise<Job>;
  onDone?: (job: Job) => void;
  children?: ReactNode;
}

/** Lets a person say where the rows are, at a question or a failed build that has an outline of its page. */
export function ReaderPanel({ job, onResumed }: { job: Job; onResumed: (job: Job) => void }): ReactNode {
  const { question, error } = job;
  if (job.status === 'failed' && error?.outline) return <AfterFailure key={job.id} job={job} onResumed={onResumed} />;
  if (!question?.outline) return null;
  const isRetry = question.kind === 'reader';
  const last = isRetry ? job.questions.findLast(({ reader }) => reader)?.reader : undefined;
  const names = question.options?.flatMap(({ rows = [] }) => Object.keys(rows[0] ?? {})) ?? [];
  return (
    <ReaderForm
      key={question.id}
      outline={question.outline}
      first={readerDraftOf(names, last)}
      startsOpen={isRetry}
      send={(reader) => api.jobs.propose(job.id, question.id, reader)}
    />
  );
}

function AfterFailure({ job, onResumed }: { job: Job; onResumed: (job: Job) => void }): ReactNode {
  const { data: request } = useRead(['build request', job.id], () => api.jobs.request(job.id), false);
  const drop = useAction(() => api.jobs.resume(job.id, { without: ['reader'] }), { onDone: onResumed });
  if (!request) return null;
  const { sample = [], fields = [], reader } = request;
  const names = [
    ...[sample].flat().flatMap((row) => Object.keys(row)),
    ...(Array.isArray(fields) ? fields : Object.keys(fields)),
  ];
  return (
    <ReaderForm
      outline={job.error?.outline ?? ''}
      first={readerDraftOf(names, reader)}
      startsOpen={reader !== undefined}
      send={(proposed) => api.jobs.resume(job.id, { reader: proposed })}
      onDone={onResumed}
    >
      {reader && (
        <Button variant="default" loading={drop.isPending} onClick={() => drop.mutate()}>
          Go on without it
        </Button>
      )}
    </ReaderForm>
  );
}

function ReaderForm({ outline, first, startsOpen, send, onDone, children }: FormProps): ReactNode {
  const [isOpen, setIsOpen] = useState(startsOpen);
  const [draft, setDraft] = useState(first);
  const change = (changes: Partial<ReaderDraft>): void => setDraft({ ...draft, ...changes });
  const proposing = useAction(async () => send(readerOfDraft(draft)), { showsError: true, onDone });
  const toggle = (
    <Button variant="default" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
      {isOpen ? 'Hide the outline' : 'Show the outline'}
    </Button>
  );
  return (
    <Panel
      title="Say where the rows are"
      lead="If you know CSS selectors, you can tell how to read the page."
      actions={toggle}
    >
      {isOpen && (
        <form
          onSubmit={(event) => {
            event.preventDefault();
            proposing.mutate();
          }}
        >
          <Stack>
            <CodeBlock label="The page’s outline">{outline}</CodeBlock>
            <Hint>
              What you leave empty, toolDrop finds. What you give must pass the same checks as its own readings.
            </Hint>
            <TextInput
              label="Rows"
              description="The CSS selector of every row, or a JSON path such as $.items[*]. Empty for one record."
              value={draft.rows}
              onChange={({ target }) => change({ rows: target.value })}
              {...CODE}
            />
            {draft.rows.startsWith('$') || draft.embedded ? (
              <TextInput
                label="Place of the JSON"
                description="For JSON inside the page: what the outline gives as “embedded”."
                value={draft.embedded}
                onChange={({ target }) => change({ embedded: target.value, run: false })}
                {...CODE}
              />
            ) : (
              <Checkbox
                label="A row goes on up to the next match"
                checked={draft.run}
                onChange={({ target }) => change({ run: target.checked })}
              />
            )}
            <Fields fields={draft.fields} onChange={(fields) => change({ fields })} />
            <Problem error={proposing.error} />
            <Group>
              <Button type="submit" loading={proposing.isPending}>
                Try this reader
              </Button>
              {children}
            </Group>
          </Stack>
        </form>
      )}
    </Panel>
  );
}

type Field = ReaderDraft['fields'][number];

const PARTS: [part: keyof Field, label: string, placeholder?: string][] = [
  ['name', 'Field'],
  ['where', 'Place in the row', 'td.price'],
  ['pattern', 'Pattern', 'No\\. (\\d+)'],
];

function Fields({ fields, onChange }: { fields: Field[]; onChange: (fields: Field[]) => void }): ReactNode {
  return (
    <Stack gap="sm" align="stretch">
      {fields.map((field, at) => (
        <div key={at} className="columns fields" role="group" aria-label={`Field ${field.name || at + 1}`}>
          {PARTS.map(([part, label, placeholder]) => (
            <TextInput
              key={part}
              label={label}
              placeholder={placeholder}
              value={field[part]}
              onChange={({ target }) => onChange(fields.with(at, { ...field, [part]: target.value }))}
              {...CODE}
            />
          ))}
        </div>
      ))}
      <Group>
        <Button size="xs" variant="default" onClick={() => onChange([...fields, { name: '', where: '', pattern: '' }])}>
          Add a field
        </Button>
        <Hint>A place may also be a whole reader, such as {'{"css": "a", "attribute": "href"}'}.</Hint>
      </Group>
    </Stack>
  );
}
