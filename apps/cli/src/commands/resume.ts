import { type BuildChanges, withNearest } from '#client';
import { connect } from '../client/api.js';
import { BUILD_OPTIONS, readBuildOptions } from '../client/build-options.js';
import { followBuild } from '../client/builds.js';
import { withConfirmation } from '../client/confirm.js';
import { Failure } from '../failure.js';
import { readArguments } from '../terminal/arguments.js';

export const usage = `tooldrop resume JOB [options]

Goes on with a build that failed or was cancelled. Give only what changes: the rest of its request stays, and so do its
capture and its answers where they still hold.

  --nearest            Put what the site shows in place of each sample value that was not found
  --url URL            Another start
  --input NAME=VALUE   Change or add one example input; may be repeated
  --without A,B        Leave out fields of the request, such as sample, login or har

It also takes --task, --sample, --login, --reader and the other options of "tooldrop build".`;

export const examples = [
  'tooldrop resume JOB --nearest',
  'tooldrop resume JOB --login LOGIN_ID',
  'tooldrop resume JOB --sample rows.csv --input status=open',
];

const OPTIONS = {
  ...BUILD_OPTIONS,
  nearest: { type: 'boolean' },
  url: { type: 'string' },
  without: { type: 'string' },
} as const;

export async function run(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['JOB'], OPTIONS);
  const id = positionals[0]!;
  const api = connect(signal);
  const given = await readBuildOptions(values, signal);
  const earlier = await api.jobs.request(id);
  const inputs = values.inputs === undefined ? { ...earlier.inputs, ...given.inputs } : given.inputs;
  const changes: BuildChanges = {
    ...given,
    url: values.url,
    inputs: values.input === undefined && values.inputs === undefined ? undefined : inputs,
    without: values.without?.split(',').map((field) => field.trim()) as BuildChanges['without'],
  };
  if (values.nearest) {
    const sample = given.sample ?? earlier.sample;
    const { missing = [] } = (await api.jobs.get(id)).error ?? {};
    if (!sample || missing.every(({ nearest }) => nearest === undefined))
      throw new Failure('The build found nothing near a value of its sample. Give a sample with --sample.');
    changes.sample = withNearest(sample, missing);
  }
  // Consent that the earlier build was given holds for its name alone.
  const unconfirmed = (changes.name ?? changes.droplet ?? changes.url) === undefined ? undefined : false;
  const started = await withConfirmation(
    (isConfirmed) => api.jobs.resume(id, { ...changes, replace: isConfirmed || unconfirmed }),
    { option: '--replace', isGiven: values.replace },
    signal,
  );
  await followBuild(api, started, inputs, signal, values.json);
}
