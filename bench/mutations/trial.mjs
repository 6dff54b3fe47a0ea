// One case, with the sequence that the product has: a call, the browser if it fails, a heal, and the call again.
import { performance } from 'node:perf_hooks';
import { captureTask, compileCapture, validateDraft } from '#engine/stages/stages';
import { captureForHeal, compileHeal, validateHeal } from '#engine/heal/stages';
import { AnswerNeeded } from '#engine/questions/types';
import { ToolError } from '#recipes';

const ROUNDS = 3;
const ROWS_REMEMBERED = 20;
const HEAL_LIMIT_MS = 5 * 60_000;

/** Between stages the product stores everything as JSON. */
const stored = (value) => JSON.parse(JSON.stringify(value));

async function compileAndValidate(compile, validate) {
  const evidence = [];
  for (let round = 1; ; round++) {
    const verdict = await validate(stored(await compile(evidence)));
    if (verdict.passed) return stored(verdict.tool);
    if (!verdict.canRetry || round === ROUNDS) throw new ToolError('build_failed', verdict.explanation);
    evidence.push(...verdict.rejections);
  }
}

export async function build(request, context) {
  const capture = stored(await captureTask(request, context));
  return compileAndValidate(
    (evidence) => compileCapture(request, capture, evidence, context),
    (draft) => validateDraft(request, draft, context),
  );
}

async function heal(request, given) {
  const context = { ...given, signal: globalThis.AbortSignal.timeout(HEAL_LIMIT_MS) };
  const capture = stored(await captureForHeal(request, context));
  if (capture.isWorking) return request.tool;
  return compileAndValidate(
    (evidence) => compileHeal(request, capture, evidence, context),
    (draft) => validateHeal(request, capture, draft, context),
  );
}

function difference(rows, truth) {
  const canonical = (row) => JSON.stringify(Object.entries(row).sort());
  const [ours, theirs] = [rows.map(canonical).sort(), truth.map(canonical).sort()];
  if (ours.join() === theirs.join()) return undefined;
  const odd = ours.find((row) => !theirs.includes(row));
  return `${rows.length} rows for ${truth.length}${odd ? `, such as ${odd}` : ''}`;
}

/** Gives `{verdict, why?, healMs?}`: `wrong`, `untouched`, `healed`, `asked` or `refused`. */
export async function runCase(plan, subject, definition, context) {
  const { engine, network, signal } = context;
  let tool = engine.load(definition);
  const call = (input, fallback) =>
    tool.call(input, { network, signal, fallback }).then(
      ({ result, meta }) => ({ rows: [result].flat(), reason: meta.fallbackReason }),
      (error) => {
        if (!(error instanceof ToolError)) throw error;
        return error.code === 'not_found'
          ? { rows: [] }
          : { error, reason: error.code === 'recipe_failed' && error.message };
      },
    );

  subject.reset();
  const before = subject.inputs();
  const results = [];
  for (const input of before.slice(0, 2))
    results.unshift({ input, rows: (await call(input, false)).rows.slice(0, ROWS_REMEMBERED) });
  plan.apply(subject);

  // Inputs that the tool has not been called with come first.
  const inputs = [...subject.inputs().toReversed(), ...before];
  const outcome = { verdict: 'untouched' };
  for (let at = 0; at < inputs.length; at++) {
    const input = inputs[at];
    const { rows, error, reason } = await call(input, outcome.healMs === undefined);
    const wrong = rows && difference(rows, subject.truth(input));
    if (wrong) return { ...outcome, verdict: 'wrong', why: `${JSON.stringify(input)}: ${wrong}` };
    if (outcome.healMs !== undefined || !reason) {
      if (error && !outcome.why)
        Object.assign(outcome, { verdict: 'refused', why: `${JSON.stringify(input)}: ${error.message}` });
      continue;
    }
    context.report(`the call failed: ${reason}`);
    // The browser answers callers until the heal ends, so it is held to the longest list too.
    const [longest] = inputs.toSorted((a, b) => subject.truth(b).length - subject.truth(a).length);
    const meanwhile = rows && (await call(longest, true)).rows;
    const slip = meanwhile && difference(meanwhile, subject.truth(longest));
    if (slip) return { ...outcome, verdict: 'wrong', why: `${JSON.stringify(longest)}, before the heal: ${slip}` };
    const began = performance.now();
    try {
      const built = plan.isImported ? undefined : subject.request;
      tool = engine.load(await heal({ tool: definition, built, results, failure: { input, reason } }, context));
      outcome.verdict = 'healed';
    } catch (failure) {
      Object.assign(outcome, { verdict: failure instanceof AnswerNeeded ? 'asked' : 'refused', why: failure.message });
    }
    Object.assign(outcome, { healMs: performance.now() - began, cause: reason });
    at = -1;
  }
  return outcome;
}
