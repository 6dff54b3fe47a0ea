import type { Remedy, RemedyAction } from '#recipes';
import type { Failure } from '#services/errors';
import { remedyOf } from '#services/remedies';

const STEPS: Record<RemedyAction, (id?: string) => string> = {
  change_request: () => 'Change the request, and send it again. GET /openapi.json describes every route.',
  change_input: (tool = ':name') => `Call with another input. GET /v1/tools/${tool} gives its inputSchema.`,
  ask_for_less: (tool) =>
    tool ? 'Ask for less, with a narrower input or with "limit".' : 'Ask for less, or send less at a time.',
  correct: (tool = ':name') => `Say which rows are right with POST /v1/tools/${tool}/corrections.`,
  heal: (tool = ':name') => `The operator can have it repaired with POST /v1/tools/${tool}/heal.`,
  mend_chain: (chain) =>
    `Build or roll back the part, or send the steps that GET /v1/tools/${chain} gives to POST /v1/chains, changed and with "replace": true.`,
  retry_batch: (job) =>
    `Its results so far are kept. Once the cause is gone, POST /v1/jobs/${job}/retry runs the rest.`,
  find_tool: () => 'GET /v1/tools lists the tools, and POST /v1/builds makes a new one.',
  look_again: () => 'GET the thing or its list to see what there is now. GET /openapi.json lists the routes.',
  confirm_change: () =>
    'If you mean it, send it again with "replace": true for a build, or "force": true for a change.',
  replace: () => 'To replace it, send it again with replace=true.',
  use_key: () => 'Send a valid key as "Authorization: Bearer KEY". The operator makes one with POST /v1/clients.',
  ask_operator: () => 'Ask an admin, who changes rights with PATCH /v1/clients/:id or PATCH /v1/users/:id.',
  add_app: () => "POST /v1/clients makes an app's key.",
  set_webhook: () => "PUT /v1/webhook sets the operator's, and PUT /v1/me/webhook your own.",
  switch_tool_on: (tool) => `The operator switches it on with PATCH /v1/tools/${tool} and {"enabled": true}.`,
  switch_on: (droplet) => `Switch it on with PATCH /v1/droplets/${droplet} and {"enabled": true}.`,
  agree: (droplet) => `Agree by sending the "permissions" that GET /v1/droplets/${droplet} gives.`,
  follow_job: (job) => `See how the job ends with GET /v1/jobs/${job}?wait=60, and call again if it succeeds.`,
  answer_job: (job) => `GET /v1/jobs/${job} gives the question. Answer it with POST /v1/jobs/${job}/answers.`,
  resume_build: (job) => `Go on with POST /v1/jobs/${job}/resume, and the fields of the build that should change.`,
  replace_login: (login) =>
    `Replace the login with PATCH /v1/logins/${login}, or try its password again with POST /v1/logins/${login}/sign-in.`,
  confirm_login: (login) => `The operator confirms it with POST /v1/logins/${login}/confirm.`,
  choose_login: () => 'Name a login that works in "login". GET /v1/logins lists them, and POST /v1/logins adds one.',
  connect_login: (site) =>
    `Give your own login for ${site} on the dashboard's page at connectUrl, or with POST /v1/logins and "personal": true.`,
  check_site: () => 'Look on the site whether it was done, before you call again.',
  ask_site_owner: () =>
    "toolDrop does not solve challenges. Send it again later and less often. If it lasts, ask the site's owner to let toolDrop in, or for an API.",
  try_again: () => 'Send it again later.',
  check_service: () => 'Send it again shortly. GET /readyz tells whether toolDrop is whole again.',
  read_log: () => "Give the operator the request's or the job's id, which leads to the cause in the log.",
};

/** A remedy in the terms of REST. */
export function nextRequest({ action, id }: Remedy): string {
  return STEPS[action](id);
}

/** A stored failure of a tool, with what to do about it. */
export function withNextStep(failure: Failure, tool: string): Failure & { remedy: Remedy; next: string } {
  const remedy = remedyOf(failure, tool);
  return { ...failure, remedy, next: nextRequest(remedy) };
}
