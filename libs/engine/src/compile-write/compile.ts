import { type Recipe, type Step, type Strategy, ToolError } from '#recipes';
import { accessFor } from '../spec/access.js';
import type { Rejection } from '../spec/types.js';
import { pageOf } from '../capture/pages.js';
import { isFatalToStranger } from '../probe/prober.js';
import { expectation, telling } from '../compile/signed-in.js';
import { signOutControl } from '../page/sign-in-signs.js';
import { unique } from '../values/text.js';
import { type Act, signatureOf } from '../write/player.js';
import { defineWrite, limitsOf, type WriteKind } from './definition.js';
import { RunPair } from './run-pair.js';
import { browserRecipe } from './browser-recipe.js';
import { type PlainRecipe, plainRecipe } from './plain-recipe.js';
import type { DryRunner } from './dry-runner.js';
import { Untraceable } from './tracer.js';
import type { DryRun, WriteCapture, WriteDraft } from './types.js';
import { sparseInputs, variantsOf } from './variants.js';
import { checkFilesAreSent } from './uploads.js';

/** A lapsed session must show before the write, which is not sent twice, and might be taken as a stranger's. */
async function withSessionChecks({ recipe, tracer }: PlainRecipe, runner: DryRunner): Promise<Recipe> {
  const { task, context, session } = runner;
  const checks = new Map<Step, Step>();
  for (const [exchange, step] of session ? tracer.fetches : []) {
    if (exchange.kind !== 'document' || exchange.status !== 200 || step.write) continue;
    const page = pageOf(exchange);
    const present = signOutControl(page);
    const stranger = present
      ? undefined
      : await context.engine.fetch({ url: exchange.url }, accessFor(task, context)).catch((error: unknown) => {
          if (isFatalToStranger(error)) throw error;
        });
    const check = present ? expectation({ present }) : stranger && telling(page, stranger);
    if (check) checks.set(step, check);
  }
  return { ...recipe, steps: recipe.steps.flatMap((step) => [step, checks.get(step) ?? []].flat()) };
}

export async function compileWrite(capture: WriteCapture, runner: DryRunner, kind: WriteKind): Promise<WriteDraft> {
  const { task, context } = runner;
  const { script } = capture;
  const first = { ...capture.take, acts: capture.moments as Act[] };
  checkFilesAreSent(first.write, task);
  context.report('filling in the form for other inputs, to see which parts of the request follow them');
  const second = await runner.firstAccepted(script, first.write, [
    ...variantsOf(script, first.acts, 0),
    script.example,
  ]);
  if (!second) throw new ToolError('build_failed', 'The page made its request once, and did not when asked again.');
  const pair = new RunPair(script, [first, second]);
  // A served form says itself what its controls send when they are left alone.
  const omissions = first.write.resourceType === 'Document' ? [] : sparseInputs(script.example, task.optional);
  const sparse: DryRun[] = [];
  for (const input of omissions) sparse.push(await runner.leavingOut(script, first.write, input));

  const rejections: Rejection[] = [];
  const attempt = async (strategy: Strategy, make: () => Recipe | Promise<Recipe>): Promise<Recipe[]> => {
    try {
      return [await make()];
    } catch (error) {
      if (!(error instanceof Untraceable)) throw error;
      context.report(`gave up ${strategy}: ${error.message}`);
      rejections.push({ strategy, reason: error.message });
      return [];
    }
  };
  const recipes = [
    ...(await attempt('http_replay', () => withSessionChecks(plainRecipe(pair, task, sparse), runner))),
    ...(await attempt('browser_script', () => browserRecipe(pair, task))),
  ];
  const aside = first.acts
    .flatMap(({ stopped }) => stopped)
    .filter(({ method, reason }) => method !== 'GET' && reason !== 'telemetry');
  const signatures = unique(aside.map((request) => signatureOf(request, [])));
  return {
    candidates: recipes.map((recipe) => defineWrite(task, recipe, (input) => limitsOf(input, pair), kind)),
    unusedInputs: [],
    failedInputs: [],
    unmatchedInputs: [],
    rejections,
    script,
    model: first.write,
    trials: [...variantsOf(script, first.acts, 1), script.example],
    varied: Object.keys(script.example).filter((input) => new Set(pair.valuesOf(input)).size > 1),
    leftOut: signatures.filter((signature) => signature !== signatureOf(first.write, [])),
  };
}
