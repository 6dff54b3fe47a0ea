import type { Remedy, RemedyAction } from '#recipes';

const ASK_USER = "Only the user can mend this, in toolDrop's dashboard:";

const STEPS: Record<RemedyAction, (id?: string) => string> = {
  change_request: () => 'Change the arguments, and call again. find_tool gives the inputSchema.',
  change_input: () => 'Call with another input. find_tool gives the inputSchema.',
  ask_for_less: () => 'Ask for less, with a narrower input or with `limit`.',
  correct: (tool) => `Say which rows are right with correct_tool${tool ? ` and {"name": "${tool}"}` : ''}.`,
  heal: () => 'Tell the user that the tool needs a repair, or make a new one with build_tool.',
  mend_chain: () => 'Tell the user, or make a new chain of the tools that there are now with create_chain.',
  retry_batch: (job) =>
    `Its results so far are kept. Once the cause is gone, steer_batch with {"id": "${job}", "action": "retry"} runs the rest.`,
  find_tool: () => 'Try find_tool.',
  look_again: () => 'See what there is now with get_job, list_watches, droplet_search_store or find_tool.',
  confirm_change: () => `${ASK_USER} the change must be confirmed.`,
  replace: () => 'Choose another name, and call again.',
  use_key: () => `${ASK_USER} this app needs a new key.`,
  ask_operator: () => `${ASK_USER} ask them to allow it.`,
  add_app: () => `${ASK_USER} this app needs a key of its own.`,
  set_webhook: () => 'Give the watch a `webhook` with change_watch.',
  switch_tool_on: () => `${ASK_USER} ask them to switch the tool on.`,
  switch_on: (droplet) => `Switch it on with droplet_set_enabled and {"id": "${droplet}", "enabled": true}.`,
  agree: () => `${ASK_USER} ask them to agree in its Store.`,
  follow_job: (job) => `Call get_job with {"id": "${job}", "wait": 45}, and the tool again if the job succeeds.`,
  answer_job: (job) => `Call get_job with {"id": "${job}"} for the question. If it is not there, the user must answer.`,
  resume_build: (job) =>
    `Go on with resume_build, {"id": "${job}"} and the arguments of build_tool that should change.`,
  replace_login: () => `${ASK_USER} ask them to replace the login.`,
  confirm_login: () => `${ASK_USER} ask them to confirm the login.`,
  choose_login: () => `${ASK_USER} ask them for a login that works, and give its id as \`login\`.`,
  connect_login: (site) =>
    `${ASK_USER} ask them to give their own login for ${site} there. Never ask them for a password or a token.`,
  check_site: () => 'Check whether it was done, with a tool from find_tool that reads, before you call again.',
  ask_site_owner: () =>
    "Do not try to get around it. Tell the user, who can try later, or ask the site's owner to let toolDrop in.",
  try_again: () => 'Call again later.',
  check_service: () => 'Call again shortly. If it lasts, tell the user that a part of toolDrop is down.',
  read_log: () => "Tell the user, who finds the cause in toolDrop's log.",
};

/** A remedy in the terms of MCP. */
export function nextCall({ action, id }: Remedy): string {
  return STEPS[action](id);
}
