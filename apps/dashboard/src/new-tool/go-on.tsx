import { Button, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Job } from '#client';
import { useRead } from '../api/queries.js';
import { api } from '../api/session.js';
import { messageOf } from '../format.js';
import { Panel } from '../ui/page.js';
import { Loading } from '../ui/states.js';
import { Hint } from '../ui/text.js';
import { BuildForm } from './build-form.js';

/** The form of a build that failed or was cancelled. It comes from the API, so the browser need store none of it. */
export function GoOn({ job, onStarted }: { job: Job; onStarted: (job: Job) => void }): ReactNode {
  const { data: request, error } = useRead(['build request', job.id], () => api.jobs.request(job.id), false);
  if (request) {
    return (
      <Panel title="Change it and go on" lead="What the build has found and was told is kept, where it still holds.">
        <BuildForm key={job.id} earlier={{ job, request }} onStarted={onStarted} />
      </Panel>
    );
  }
  if (!error) return <Loading />;
  return (
    <Group>
      <Button component={Link} href="/build">
        Start another build
      </Button>
      <Hint>{messageOf(error)}</Hint>
    </Group>
  );
}
