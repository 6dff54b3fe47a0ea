import { Alert, Group, Stack, Text } from '@mantine/core';
import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Job } from '#client';
import { GoOn } from '../new-tool/go-on.js';
import { ChangedRows } from '../pointing/changed-rows.js';
import { JobResult } from '../pointing/job-result.js';
import { duration } from '../format.js';
import { Panel } from '../ui/page.js';
import { Problem } from '../ui/states.js';
import { Hint } from '../ui/text.js';
import { elapsedMs, isOpen, JOB_NAMES } from '../api/job.js';
import { LiveView } from './live-view.js';
import { QuestionPanel } from './question-panel.js';
import { ReaderPanel } from './reader-panel.js';
import { Stages } from './stages.js';
import { UncheckedRows } from './unchecked-rows.js';
import { Verdict } from './verdict.js';

const ANSWERERS: Record<string, string> = { model: 'The model', app: 'The app', operator: 'A person' };

interface Props {
  job: Job;
  /** What to do after a success. */
  next?: ReactNode;
  /** Shows the job that goes on from this one. */
  onResumed: (job: Job) => void;
}

export function JobView({ job, next, onResumed }: Props): ReactNode {
  const answered = job.questions.filter(({ answer }) => answer !== undefined);
  return (
    <Stack>
      {job.kind !== 'test' && job.kind !== 'sign_in' && (
        <Panel>
          <Stages job={job} />
        </Panel>
      )}
      {job.status === 'waiting' && job.question && (
        <QuestionPanel key={job.question.id} jobId={job.id} question={job.question} />
      )}
      {job.status === 'succeeded' && (
        <Alert color="green" icon={<CircleCheck />} styles={{ wrapper: { alignItems: 'center' } }}>
          <Group justify="space-between">
            <Text fw={550}>
              {successOf(job)} That took {duration(elapsedMs(job))}.
            </Text>
            {next}
          </Group>
        </Alert>
      )}
      {job.status === 'failed' && (
        <Problem
          title={`The ${JOB_NAMES[job.kind].toLowerCase()} failed`}
          // The form that goes on with a build is right below.
          error={job.error?.remedy?.action === 'resume_build' ? { ...job.error, remedy: undefined } : job.error}
          tool={job.kind === 'build' ? undefined : job.tool}
        />
      )}
      {job.kind === 'build' && !isOpen(job) && job.status !== 'succeeded' && <GoOn job={job} onStarted={onResumed} />}
      {job.report?.changes && <ChangedRows tool={job.tool!} changes={job.report.changes} />}
      {job.report && job.report.rows.length > 0 && <JobResult job={job} report={job.report} />}
      {job.uncheckedRows && <UncheckedRows rows={job.uncheckedRows} />}
      <ReaderPanel job={job} onResumed={onResumed} />
      <LiveView job={job} />
      <Verdict job={job} />
      {answered.length > 0 && (
        <Panel title="Questions">
          <div className="divided">
            {answered.map(({ id, text, options, answer, reader, answeredBy = '' }) => (
              <div key={id}>
                <Text size="sm">{text}</Text>
                <Hint>
                  {ANSWERERS[answeredBy] ?? 'Somebody'} answered:{' '}
                  {options.find((each) => each.id === answer)?.label ??
                    (reader ? `a reader, ${JSON.stringify(reader)}` : 'None of these')}
                </Hint>
              </div>
            ))}
          </div>
        </Panel>
      )}
    </Stack>
  );
}

function successOf({ kind, version }: Job): string {
  if (kind === 'sign_in') return 'Signed in.';
  if (version === undefined) return 'The tool works as it is.';
  return version === 1 ? 'Your tool is ready.' : `Version ${version} is in use.`;
}
