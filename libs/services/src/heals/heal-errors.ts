// A heal runs with the tool's login, and its error can quote the site. A caller is told only its kind.
import { ToolError } from '#recipes';
import { JobError } from '../errors.js';
import type { Job } from '../domain/job.js';
import type { ToolState } from '../domain/health.js';

export function stillHealing(job: string): JobError {
  return new JobError('timeout', 'The tool could not read its site, and is being healed.', job);
}

export function healFailed(breakage: ToolError, job: string, heal: Job | undefined): JobError {
  const code = heal?.error?.code;
  const ending = (text: string): string => `${sentence(breakage.message)} The heal ${text}.`;
  if (code === 'site_unavailable') return new JobError(code, ending('found the site down'), job);
  if (code === 'blocked') return new JobError(code, ending('met a bot challenge'), job);
  if (code === 'signed_out') return new JobError(code, ending('could not sign in'), job);
  if (code === 'timeout' && !heal?.questions.length) return new JobError(code, ending('ran out of time'), job);
  if (code === 'service_unavailable') return new JobError('recipe_failed', ending('could not run'), job);
  return new JobError('recipe_failed', ending(code ? 'did not mend it' : 'was cancelled'), job);
}

/** Says why no heal was started. Without a status, Postgres could not be asked. */
export function unhealed(
  breakage: ToolError,
  status: 'pinned' | 'backing_off' | undefined,
  state?: ToolState,
): ToolError {
  const minutes = Math.max(1, Math.ceil(((state?.healAfter?.getTime() ?? 0) - Date.now()) / 60_000));
  const reasons = {
    pinned: 'The tool is pinned, so it is not healed.',
    backing_off: `The last heal did not mend it, and none starts by itself for ${minutes} min.`,
    away: 'No heal can start while Postgres cannot be reached.',
  };
  return new ToolError('recipe_failed', `${sentence(breakage.message)} ${reasons[status ?? 'away']}`, {
    cause: breakage,
  });
}

function sentence(text: string): string {
  return /[.!?]$/.test(text) ? text : `${text}.`;
}
