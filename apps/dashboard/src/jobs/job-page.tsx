import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import type { Job } from '#client';
import { useAction } from '../api/queries.js';
import { api } from '../api/session.js';
import { BatchView } from '../batches/batch-view.js';
import { ToolLink } from '../ui/tool-link.js';
import { Page } from '../ui/page.js';
import { Loaded } from '../ui/states.js';
import { Status } from '../ui/status.js';
import { Hint, TemporalLink, When } from '../ui/text.js';
import { isOpen, JOB_NAMES, useJob } from '../api/job.js';
import { JobView } from './job-view.js';

export function JobPage({ id }: { id: string }): ReactNode {
  const [, navigate] = useLocation();
  return (
    <Loaded query={useJob(id)}>
      {(job) => (
        <Page
          title={JOB_NAMES[job.kind]}
          parent={{ href: '/jobs', label: 'Jobs' }}
          status={<Status of={job.status} />}
          lead={
            <>
              {job.tool && (
                <>
                  <ToolLink name={job.tool} /> ·{' '}
                </>
              )}
              started <When time={job.createdAt} />
              {job.note && <Hint>{job.note}</Hint>}
            </>
          }
          actions={
            <>
              <CancelButton job={job} />
              <TemporalLink url={job.workflow?.url} />
            </>
          }
        >
          {job.kind === 'batch' ? (
            <BatchView job={job} />
          ) : (
            <JobView job={job} next={<NextStep job={job} />} onResumed={(later) => navigate(`/jobs/${later.id}`)} />
          )}
        </Page>
      )}
    </Loaded>
  );
}

export function CancelButton({ job }: { job: Job }): ReactNode {
  const cancel = useAction(() => api.jobs.cancel(job.id));
  return (
    isOpen(job) && (
      <Button variant="default" loading={cancel.isPending} onClick={() => cancel.mutate()}>
        Cancel
      </Button>
    )
  );
}

function NextStep({ job: { tool, version } }: { job: Job }): ReactNode {
  if (!tool) return null;
  const isChange = version !== undefined && version > 1;
  return (
    <Button component={Link} href={`/tools/${tool}${isChange ? '/versions' : ''}`}>
      {isChange ? 'See what changed' : 'Try it'}
    </Button>
  );
}
