import type { Client, FolderOrder, FolderStep } from '#client';
import { connect } from '../client/api.js';
import { askToGoOn } from '../client/confirm.js';
import { parseJsonText } from '../client/files.js';
import { readFolder } from '../client/folder.js';
import { followToEnd } from '../client/jobs.js';
import { EXIT, Failure, UsageFailure } from '../failure.js';
import { readArguments } from '../terminal/arguments.js';
import { JSON_OPTION } from '../terminal/formats.js';
import { note, oneLine, print, printableJson } from '../terminal/output.js';
import { formatPlan } from '../terminal/plan.js';
import { hasTerminal } from '../terminal/prompt.js';

export const usage = `tooldrop apply DIR [options]

Shows what the folder of "tooldrop export" would change here, tries each changed read tool on its site, and publishes
all or none. What has changed here, as by a heal, stays. The first four options may be repeated, and are remembered.

  --site NAME=URL             This environment's address for a site of sites.json, with its path prefix
  --login NAME=ID             Its login for a name in the files. By default the site's only one
  --webhook DROPLET/NAME=URL  Where a watch posts to
  --example TOOL=JSON         An input that has rows here, if the file's examples have none
  --sites-as-written          Each site that has no address here has the one in sites.json
  --check                     Tries every read tool, and changes nothing. The exit code is 1 if one fails or the folder
                              cannot be applied, and else 5 if the folder lacks something that is here
  --overwrite                 The folder replaces what has changed here
  --prune                     Deletes the tools and watches that were taken out of the folder's droplets
  --yes                       Does not ask at a terminal
  --json                      Prints the plan, with each trial's outcome, as JSON`;

export const examples = [
  'tooldrop apply ./tools --site shop=https://example.com/shop',
  'tooldrop apply ./tools --check',
];

const MANY = { type: 'string', multiple: true } as const;
const FLAG = { type: 'boolean' } as const;
const OPTIONS = {
  site: MANY,
  login: MANY,
  webhook: MANY,
  example: MANY,
  'sites-as-written': FLAG,
  check: FLAG,
  overwrite: FLAG,
  prune: FLAG,
  yes: FLAG,
  ...JSON_OPTION,
} as const;

/** So that no job waits long enough to run out of time. */
const TRIALS_AT_ONCE = 20;

type Outcomes = Record<string, { job: string; error?: string }>;

export async function run(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['DIR'], OPTIONS);
  const inputs = Object.entries(pairs('--example', values.example));
  const order: FolderOrder = {
    sites: pairs('--site', values.site),
    logins: pairs('--login', values.login),
    webhooks: pairs('--webhook', values.webhook),
    examples: Object.fromEntries(inputs.map(([tool, text]) => [tool, parseJsonText(text, '--example')])),
    sitesAsWritten: values['sites-as-written'],
    overwrite: values.overwrite,
    prune: values.prune,
    files: await readFolder(positionals[0]!),
  };
  const api = connect(signal);
  let plan = await api.folder.plan(order);
  const outcomes: Outcomes = {};
  if (!values.json) print(formatPlan(plan, values.check));
  try {
    const stuck = count(plan.steps, ({ problem }) => problem);
    if (stuck) throw new Failure(`${stuck} cannot be applied, so nothing was changed. See "tooldrop apply --help".`);
    const tools = plan.steps.flatMap(({ tool, trial }) => (trial && (values.check || trial === 'needed') ? tool! : []));
    await tryTools(api, order, tools, outcomes, signal);
    const failed = Object.values(outcomes).filter(({ error }) => error).length;
    if (failed > 0) throw new Failure(`${failed} of ${tools.length} tools failed, so nothing was changed.`);

    const changes = count(plan.steps, ({ action }) => ['add', 'change', 'remove'].includes(action));
    if (values.check) {
      const ahead = count(plan.steps, ({ action }) => action === 'ahead' || action === 'extra');
      if (ahead) throw new Failure(`The folder lacks what is here in ${ahead}. Export it, and commit.`, EXIT.ahead);
      return note(`The check has passed. Applying would change ${changes ?? 'nothing'}.`);
    }
    if (changes && !values.yes && hasTerminal()) await askToGoOn(signal);
    plan = await api.folder.apply(order, Object.fromEntries(tools.map((tool) => [tool, outcomes[tool]!.job])));
    for (const { path, secret, problem } of plan.steps) {
      if (secret && !values.json) print(`The signing secret of ${path} is ${secret}`);
      if (problem) note(`${path}: ${oneLine(problem)}`);
    }
    const left = count(plan.steps, ({ problem }) => problem);
    if (left) throw new Failure(`All was applied but ${left} of watches. Apply the folder again.`);
    note(changes ? `Applied ${changes}.` : 'Nothing was to change.');
  } finally {
    if (values.json) print(printableJson({ ...plan, trials: outcomes }));
  }
}

async function tryTools(
  api: Client,
  order: FolderOrder,
  tools: string[],
  outcomes: Outcomes,
  signal: AbortSignal,
): Promise<void> {
  for (let at = 0; at < tools.length; at += TRIALS_AT_ONCE) {
    const { trials } = await api.folder.startTrials(order, tools.slice(at, at + TRIALS_AT_ONCE));
    for (const [tool, job] of Object.entries(trials)) {
      const { status, error } = await followToEnd(api, await api.jobs.get(job), signal, () => undefined);
      const failure = status === 'succeeded' ? undefined : oneLine(error?.detail ?? `Its trial was ${status}.`);
      outcomes[tool] = { job, error: failure };
      note(failure ? `failed    ${tool}: ${failure}` : `passed    ${tool}`);
    }
  }
}

function pairs(option: string, given: string[] = []): Record<string, string> {
  return Object.fromEntries(
    given.map((text) => {
      const [, name, value] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
      if (name === undefined) throw new UsageFailure(`${option} takes NAME=VALUE.`);
      return [name, value!];
    }),
  );
}

/** Such as "2 files". Undefined for none. */
function count(steps: FolderStep[], fits: (step: FolderStep) => unknown): string | undefined {
  const { length } = steps.filter(fits);
  return length === 0 ? undefined : `${length} ${length === 1 ? 'file' : 'files'}`;
}
