import type { Remedy, RemedyAction } from '#recipes';
import type { ErrorCode, Failure } from './errors.js';

const USUAL: Record<ErrorCode, RemedyAction> = {
  invalid_input: 'change_request',
  invalid_recipe: 'change_request',
  recording_failed: 'change_request',
  build_failed: 'change_request',
  write_rejected: 'change_input',
  limit_exceeded: 'ask_for_less',
  unauthorized: 'use_key',
  forbidden: 'ask_operator',
  not_found: 'look_again',
  conflict: 'look_again',
  unknown_tool: 'find_tool',
  needs_confirmation: 'confirm_change',
  login_required: 'choose_login',
  signed_out: 'choose_login',
  site_refused: 'choose_login',
  blocked: 'ask_site_owner',
  recipe_failed: 'heal',
  ambiguous: 'correct',
  outcome_unknown: 'check_site',
  site_unavailable: 'try_again',
  timeout: 'try_again',
  cancelled: 'try_again',
  rate_limited: 'try_again',
  overloaded: 'try_again',
  browser_unavailable: 'check_service',
  service_unavailable: 'check_service',
  droplet_failed: 'read_log',
  internal_error: 'read_log',
};

/** In a call, these are about the input: it does not fit the tool, or the site has no such record. */
const ABOUT_INPUT = new Set<ErrorCode>(['invalid_input', 'not_found']);
const DONE_TO_TOOL = new Set<RemedyAction>(['change_input', 'ask_for_less', 'correct', 'heal']);
/** A build that went on before these were done would only stop again. */
const UP_TO_OTHERS = new Set<RemedyAction>(['ask_operator', 'ask_site_owner']);

type Cause = Pick<Failure, 'code' | 'job' | 'remedy'>;

/** `called` is the tool, if it was a call that failed. */
export function remedyOf({ code, job, remedy }: Cause, called?: string): Remedy {
  if (remedy) return remedy;
  if (job !== undefined) return { action: 'follow_job', id: job };
  if (called === undefined) return { action: USUAL[code] };
  const action = ABOUT_INPUT.has(code) ? 'change_input' : USUAL[code];
  return DONE_TO_TOOL.has(action) ? { action, id: called } : { action };
}

/** `isResumable`: the job is a build, which can go on from where it stopped. */
export function remedyOfJob(
  failure: Cause,
  { id, tool, kind }: { id: string; tool?: string; kind?: string },
  isResumable: boolean,
): Remedy {
  if (kind === 'batch' && !failure.remedy && failure.code !== 'limit_exceeded') return { action: 'retry_batch', id };
  const remedy = remedyOf(failure);
  if (isResumable && !failure.remedy && !UP_TO_OTHERS.has(remedy.action)) return { action: 'resume_build', id };
  // To heal is what the job has just tried.
  if (remedy.action === 'heal' || remedy.action === 'correct') return { action: 'correct', id: tool };
  return remedy;
}
