// What the API and the worker agree on.

export const TASK_QUEUE = 'tooldrop';
export const BUILD_WORKFLOW = 'build';

/** Includes the time spent waiting for a worker. */
export const BUILD_LIMIT_MINUTES = 30;

export function buildWorkflowId(job: { id: string; tool?: string }): string {
  return `build/${job.tool}/${job.id}`;
}
