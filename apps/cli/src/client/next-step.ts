import type { ApiError, Fault, RemedyAction } from '#client';
import { oneLine, printableJson } from '../terminal/output.js';
import { shellWord } from '../terminal/words.js';

const STEPS: Record<RemedyAction, (id?: string) => string> = {
  change_request: () => 'Change the command, and run it again. "--help" lists its options.',
  change_input: (tool = 'TOOL') => `Give another --input. "tooldrop tools --show ${tool}" tells what it takes.`,
  ask_for_less: (tool) => (tool ? 'Ask for less, with a narrower --input or with --limit.' : 'Ask for less at a time.'),
  correct: (tool = 'TOOL') => `Say which rows are right with "tooldrop correct ${tool}".`,
  heal: (tool = 'TOOL') => `Repair it with "tooldrop heal ${tool}".`,
  mend_chain: (chain) =>
    `Build or roll back the part, or change the file of "tooldrop export ${chain}" and import it with --replace.`,
  retry_batch: (job) =>
    `Its results so far are kept. Once the cause is gone, "tooldrop batch retry ${job}" runs the rest.`,
  find_tool: () => '"tooldrop tools" lists the tools, and "tooldrop build" makes a new one.',
  look_again: () => 'See what there is now, with a list such as "tooldrop jobs" or "tooldrop tools".',
  confirm_change: () => 'If you mean it, run it again with --replace for a build, or --force for a change.',
  replace: () => 'To replace it, run it again with --replace.',
  use_key: () => 'Set TOOLDROP_API_KEY to your key, or TOOLDROP_HOME to the home that runs.',
  ask_operator: () => 'An admin changes rights with "tooldrop clients" and "tooldrop users".',
  add_app: () => '"tooldrop clients add NAME" makes an app\'s key.',
  set_webhook: () => 'Set one with "tooldrop notices set ADDRESS".',
  switch_tool_on: (tool) => `Switch it on with "tooldrop tools --on ${tool}".`,
  switch_on: (droplet) => `Switch it on with "tooldrop droplets on ${droplet}".`,
  agree: (droplet) => `Agree with "tooldrop droplets on ${droplet} --agree".`,
  follow_job: (job) => `See "tooldrop jobs show ${job}".`,
  answer_job: (job) => `Answer with "tooldrop answer ${job}".`,
  resume_build: (job) => `Go on with "tooldrop resume ${job}", and the options of the build that should change.`,
  replace_login: (login) =>
    `Replace it with "tooldrop login replace ${login}", or try its password again with "tooldrop login sign-in ${login}".`,
  confirm_login: (login) => `Confirm it with "tooldrop login confirm ${login}".`,
  choose_login: () =>
    'Give --login one that works. "tooldrop login list" shows them, and "tooldrop login add" adds one.',
  connect_login: (site) =>
    `Give your own login with "tooldrop login add ${site} --personal --username NAME", or in the dashboard.`,
  check_site: () => 'Look on the site whether it was done, before you run it again.',
  ask_site_owner: () =>
    "toolDrop does not solve challenges. Run it again later and less often. If it lasts, ask the site's owner to let toolDrop in, or for an API.",
  try_again: () => 'Run it again later.',
  check_service: () => '"tooldrop doctor" tells which part of toolDrop is missing.',
  read_log: (id) => `See "tooldrop logs${id ? ` ${id}` : ''}".`,
};

/** A failure with its code, and on a second line what to do in the terms of the command line. */
export function withNextCommand({ detail, code, remedy }: Fault, logId?: string): string {
  const cause = `${detail} (${code})`;
  // A later server may know more remedies.
  if (!remedy || !Object.hasOwn(STEPS, remedy.action)) return cause;
  return `${cause}\n${STEPS[remedy.action](remedy.action === 'read_log' ? logId : remedy.id)}`;
}

/** For each reading of an ambiguous call, the command that chooses it. */
export function commandsForReadings({ readings = [], remedy }: ApiError): string[] {
  const option = (name: string, value: object): string => `${name} ${shellWord(printableJson(value, 0))}`;
  return readings.flatMap(({ field, value, correction: { input, rows = [], notRows = [] } }) => {
    const options = [
      option('--inputs', input),
      ...rows.map((row) => option('--row', row)),
      ...notRows.map((row) => option('--not-row', row)),
    ];
    return [
      oneLine(`If ${field} is ${JSON.stringify(value)}:`),
      `  tooldrop correct ${remedy?.id ?? 'TOOL'} ${options.join(' ')}`,
    ];
  });
}
