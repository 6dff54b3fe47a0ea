import { Loader } from '@mantine/core';
import { type ReactNode, useEffect, useRef } from 'react';
import { useLocation } from 'wouter';
import type { Job } from '#client';
import { useAction, useRead } from '../api/queries.js';
import { api } from '../api/session.js';
import { useJob } from '../api/job.js';
import { asSentence, withRowsInWords } from '../format.js';
import { ActButton, StepLink } from '../ui/next-step.js';
import { Problem } from '../ui/states.js';
import { Marked, To } from '../ui/text.js';

interface Change {
  start: (request: () => Promise<Job>) => void;
  isBusy: boolean;
  /** Says that it runs. */
  progress: ReactNode;
  /** Says why it failed. */
  failure: ReactNode;
}

/**
 * Follows a job that changes a tool. The page stays, so that what was entered is still there if the job fails.
 * The job's own page opens when it has a new version to show, or a question.
 */
export function useChange(tool: string): Change {
  const [, navigate] = useLocation();
  const action = useAction((request: () => Promise<Job>) => request(), { showsError: true });
  const job = useJob(action.data?.id).data ?? action.data;
  const href = job && `/jobs/${job.id}`;
  const hasNews = job?.status === 'succeeded' || job?.status === 'waiting';
  useEffect(() => {
    if (href && hasNews) navigate(href);
  }, [href, hasNews, navigate]);

  const isBusy = action.isPending || job?.status === 'running';
  const progress = isBusy && (
    <div role="status">
      <Marked icon={<Loader size={16} />}>
        Changing the tool, and checking it against the site. {href && <To href={href}>Follow the job</To>}
      </Marked>
    </div>
  );
  const error = action.error ?? (job && reasonOf(job));
  const failure = !isBusy && Boolean(error) && <Failure tool={tool} error={error} href={href} />;
  return { start: action.mutate, isBusy, progress, failure };
}

/** Every strategy fails a correction in much the same words, so the last speaks for all. */
function reasonOf({ error }: Job): unknown {
  const reason = error?.rejections?.at(-1)?.reason;
  return reason
    ? `The site does not bear this out. Check each value against the page.\n${asSentence(withRowsInWords(reason))}`
    : error;
}

/** The button that started the job may be a long table away. */
function Failure({ tool, error, href }: { tool: string; error: unknown; href?: string }): ReactNode {
  const isPinned = useRead(['tool', tool], () => api.tools.get(tool), false).data?.isPinned;
  const place = useRef<HTMLDivElement>(null);
  useEffect(() => void place.current?.scrollIntoView({ block: 'center' }), []);
  return (
    <div ref={place}>
      <Problem title="The tool stays as it was" error={error}>
        {isPinned && <ActButton act={() => api.tools.unpin(tool)}>Unpin it</ActButton>}
        {href && <StepLink href={href}>See what was tried</StepLink>}
      </Problem>
    </div>
  );
}
