import { setTimeout as sleep } from 'node:timers/promises';
import { ApplicationFailure, Context } from '@temporalio/activity';
import { ANSWER_NEEDED, ANSWER_SIGNAL } from '../../dist/libs/services/src/temporal/job-contract.js';
import { WAKE_SIGNAL } from '../../dist/libs/services/src/temporal/watch-contract.js';

const QUESTION = 'question-1';
const HOUR_MS = 3_600_000;

const fails =
  (type, { nonRetryable = true, details } = {}) =>
  () => {
    throw ApplicationFailure.create({ message: type, type, nonRetryable, details });
  };
const failsForNow = fails('service_unavailable', { nonRetryable: false });
const asks = (limitMs) => fails(ANSWER_NEEDED, { details: [{ questionId: QUESTION, limitMs }] });

/** Signals or cancels once the workflow has begun to wait. */
const whenWaiting = (act) => async (handle) => {
  while (!(await handle.fetchHistory()).events.some((event) => event.timerStartedEventAttributes)) await sleep(100);
  await act(handle);
};
const answers = whenWaiting((handle) => handle.signal(ANSWER_SIGNAL, QUESTION));

/** What each activity gives unless a scenario says otherwise. */
const USUAL = {
  capture: 'captured',
  compile: undefined,
  validate: 'passed',
  publish: undefined,
  abandon: undefined,
  expireQuestion: undefined,
  validateEdit: undefined,
  runTest: undefined,
  startNextTest: undefined,
  runBatch: null,
  runWatch: undefined,
  deliverNext: null,
};

/** `script` has an activity's first results, in order. A function is called for its result. */
export const SCENARIOS = {
  build: { type: 'build' },
  'build-answered-and-retried': {
    type: 'build',
    script: { capture: [asks(HOUR_MS)], compile: [failsForNow], validate: ['compile_again'] },
    steer: answers,
  },
  'build-rejected': { type: 'build', script: { validate: ['compile_again', 'compile_again', fails('build_failed')] } },
  'build-unanswered': { type: 'build', script: { compile: [asks(100), fails('job_ended')] } },
  'build-cancelled': {
    type: 'build',
    script: { capture: [asks(HOUR_MS)] },
    steer: whenWaiting((handle) => handle.cancel()),
  },
  'heal-answered': { type: 'heal', script: { compile: [asks(HOUR_MS)] }, steer: answers },
  'heal-not-needed': { type: 'heal', script: { capture: ['not_needed'] } },
  'heal-failed': { type: 'heal', script: { capture: [fails('site_unavailable')] } },
  'correction-answered': { type: 'correction', script: { compile: [asks(HOUR_MS)] }, steer: answers },
  edit: { type: 'edit' },
  'edit-rejected': { type: 'edit', script: { validateEdit: [fails('build_failed')] } },
  test: { type: 'test' },
  'test-failed': { type: 'test', script: { runTest: [fails('recipe_failed')] } },
  'test-all': {
    type: 'testAll',
    args: [],
    script: { startNextTest: [{ tool: 'droplet_shop_orders', gapMs: 100 }, { tool: 'droplet_shop_search' }] },
  },
  'batch-retried-and-paused': {
    type: 'batch',
    script: { runBatch: [{ waitMs: 0 }, failsForNow, ...Array(3).fill({ waitMs: 10, index: 7 })] },
  },
  watch: { type: 'watch' },
  'watch-retried': { type: 'watch', script: { runWatch: [failsForNow] } },
  'deliver-retried-and-woken': {
    type: 'deliver',
    script: { deliverNext: [HOUR_MS, 0, failsForNow, 100] },
    steer: whenWaiting((handle) => handle.signal(WAKE_SIGNAL)),
  },
};

/** A workflow's id names its scenario. */
export function scriptedActivities() {
  const perform = (activity) => async () => {
    const steps = SCENARIOS[Context.current().info.workflowExecution.workflowId].script?.[activity] ?? [];
    const step = steps.length > 0 ? steps.shift() : USUAL[activity];
    return typeof step === 'function' ? step() : step;
  };
  return Object.fromEntries(Object.keys(USUAL).map((activity) => [activity, perform(activity)]));
}
