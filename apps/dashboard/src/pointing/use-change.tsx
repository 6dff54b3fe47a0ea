import { Loader } from '@mantine/core';
import { type ReactNode, useEffect } from 'react';
import { useLocation } from 'wouter';
import type { Job } from '#client';
import { useAction } from '../api/queries.js';
import { useJob } from '../jobs/job.js';
import { Problem } from '../ui/states.js';
import { Marked, To } from '../ui/text.js';

interface Change {
  start: (request: () => Promise<Job>) => void;
  isBusy: boolean;
  /** That it runs, or why it failed. */
  progress: ReactNode;
}

/**
 * Follows a job that changes a tool. The page stays, so that what was entered is still there if the job fails.
 * The job's own page opens when it has a new version to show, or a question.
 */
export function useChange(): Change {
  const [, navigate] = useLocation();
  const action = useAction((request: () => Promise<Job>) => request(), { showsError: true });
  const job = useJob(action.data?.id).data ?? action.data;
  const href = job && `/jobs/${job.id}`;
  const hasNews = job?.status === 'succeeded' || job?.status === 'waiting';
  useEffect(() => {
    if (href && hasNews) navigate(href);
  }, [href, hasNews, navigate]);

  const isBusy = action.isPending || job?.status === 'running';
  const progress = isBusy ? (
    <div role="status">
      <Marked icon={<Loader size={16} />}>
        Changing the tool, and checking it against the site. {href && <To href={href}>Follow the job</To>}
      </Marked>
    </div>
  ) : (
    <Problem title="The tool stays as it was" error={action.error ?? job?.error?.detail}>
      {href && <To href={href}>See what was tried</To>}
    </Problem>
  );
  return { start: action.mutate, isBusy, progress };
}
