export const REMEDY_ACTIONS = [
  'change_request',
  /** `id` is the tool, as it is for `correct`, `heal`, `ask_for_less` and `switch_tool_on`. */
  'change_input',
  'ask_for_less',
  'correct',
  'heal',
  'switch_tool_on',
  /** `id` is the chain, one of whose parts was deleted or has changed. */
  'mend_chain',
  'find_tool',
  'look_again',
  'confirm_change',
  'replace',
  'use_key',
  'ask_operator',
  'add_app',
  'set_webhook',
  /** `id` is the droplet, as it is for `agree`. */
  'switch_on',
  'agree',
  /** `id` is the job, as it is for `answer_job`, `resume_build` and `retry_batch`. */
  'follow_job',
  'answer_job',
  'resume_build',
  'retry_batch',
  /** `id` is the login, as it is for `confirm_login`. */
  'replace_login',
  'confirm_login',
  'choose_login',
  /** `id` is the site for which the caller gives or renews a personal login. */
  'connect_login',
  'check_site',
  'ask_site_owner',
  'try_again',
  'check_service',
  'read_log',
] as const;

export type RemedyAction = (typeof REMEDY_ACTIONS)[number];

/** What to do about a failure. REST, MCP, the command line and the dashboard each put it in their own terms. */
export interface Remedy {
  action: RemedyAction;
  /** What it is done to, where that is known. */
  id?: string;
}
