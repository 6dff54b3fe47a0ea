import { NativeSelect } from '@mantine/core';
import { ListChecks } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Job, JobKind } from '#client';
import { useList } from '../api/queries.js';
import { api } from '../api/session.js';
import { useOwnerNames, useLoginNames } from '../api/shared.js';
import { ToolLink } from '../ui/tool-link.js';
import { DataTable } from '../ui/data-table.js';
import { duration } from '../format.js';
import { Listed } from '../ui/listed.js';
import { Page, Panel } from '../ui/page.js';
import { Empty } from '../ui/states.js';
import { Status } from '../ui/status.js';
import { To, When } from '../ui/text.js';
import { elapsedMs, JOB_NAMES } from '../api/job.js';

const KINDS = [
  { value: '', label: 'All kinds' },
  ...Object.entries(JOB_NAMES).map(([value, name]) => ({ value, label: value === 'batch' ? 'Batches' : `${name}s` })),
];

export function JobsPage(): ReactNode {
  const [kind, setKind] = useState<JobKind | ''>('');
  const jobs = useList(['jobs', kind], (cursor) => api.jobs.list({ kind: kind || undefined, limit: 25, cursor }));
  const nameOf = useOwnerNames();
  const loginNameOf = useLoginNames();
  const subjectOf = ({ tool, login }: Job): ReactNode =>
    tool ? <ToolLink name={tool} isQuiet /> : login && loginNameOf(login);
  return (
    <Page
      title="Jobs"
      lead="Builds, heals, corrections, edits, tests, batches and sign-ins."
      actions={
        <NativeSelect
          aria-label="Kind of job"
          data={KINDS}
          value={kind}
          onChange={({ target }) => setKind(target.value as JobKind)}
        />
      }
    >
      <Panel>
        <Listed
          list={jobs}
          empty={
            <Empty icon={ListChecks} title="No jobs yet">
              When a tool is built, healed or tested, you can follow it here.
            </Empty>
          }
        >
          {(items) => (
            <DataTable
              label="Jobs"
              items={items}
              columns={[
                { title: 'Job', kind: 'tight', cell: (job) => <To href={`/jobs/${job.id}`}>{JOB_NAMES[job.kind]}</To> },
                { title: 'Status', cell: (job) => <Status of={job.status} /> },
                { title: 'For', kind: 'tight', cell: subjectOf },
                {
                  title: 'By',
                  kind: 'tight',
                  cell: (job) => (job.kind === 'heal' || job.kind === 'test' ? '–' : nameOf(job)),
                },
                { title: 'Started', kind: 'tight', cell: (job) => <When time={job.createdAt} /> },
                { title: 'Took', kind: 'number', cell: (job) => duration(job.endedAt ? elapsedMs(job) : undefined) },
              ]}
            />
          )}
        </Listed>
      </Panel>
    </Page>
  );
}
