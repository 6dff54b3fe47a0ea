import { Stack, Text } from '@mantine/core';
import { type ReactNode, useEffect, useRef } from 'react';
import type { Job } from '#client';
import { useRead } from '../api/queries.js';
import { api } from '../api/session.js';
import { asSentence } from '../format.js';
import { Panel } from '../ui/page.js';
import { Hint } from '../ui/text.js';
import { isOpen, LIVE_MS } from '../api/job.js';

/** What the job's browser sees, and what the job says of its work. */
export function LiveView({ job }: { job: Job }): ReactNode {
  const { data: screenshot, refetch } = useRead(
    ['screenshot', job.id],
    async () => (await api.jobs.screenshot(job.id)) ?? null,
    job.status === 'running' && job.stage === 'capture' && 2 * LIVE_MS,
  );
  // Only the capture takes pictures, and its last one comes as it ends.
  useEffect(() => void refetch(), [job.stage, job.status, refetch]);

  if (!screenshot && job.log.length === 0 && !isOpen(job)) return null;
  return (
    <div className="columns">
      {screenshot && (
        <Panel title={isOpen(job) ? 'What the browser sees' : 'What the browser saw'}>
          <img
            className="screenshot"
            src={`data:image/jpeg;base64,${screenshot.jpeg}`}
            alt="The site in toolDrop’s browser"
          />
        </Panel>
      )}
      <Panel title="Progress">
        <Log job={job} />
      </Panel>
    </div>
  );
}

function Log({ job }: { job: Job }): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const isFollowing = useRef(true);
  useEffect(() => {
    if (isFollowing.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [job.log.length]);

  return (
    <Stack
      ref={box}
      gap={6}
      className="scroller log"
      role="log"
      aria-label="Progress"
      tabIndex={0}
      onScroll={({ currentTarget: { scrollTop, clientHeight, scrollHeight } }) => {
        isFollowing.current = scrollHeight - scrollTop - clientHeight < 20;
      }}
    >
      {job.log.length === 0 && <Hint>Starting…</Hint>}
      {job.log.map(({ at, text }, index) => (
        <div className="marked" key={index}>
          <Text size="xs" c="dimmed" w={34} ta="right">
            {Math.round((Date.parse(at) - Date.parse(job.createdAt)) / 1000)} s
          </Text>
          <Text size="sm">{asSentence(text)}</Text>
        </div>
      ))}
    </Stack>
  );
}
