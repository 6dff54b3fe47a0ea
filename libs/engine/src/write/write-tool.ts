import { type JsonObject, messageOf, type Page, type Row, type ToolDefinition, ToolError } from '#recipes';
import { SECRET_PARAMETERS } from '../lexicon/credentials.js';
import { containing } from '../lexicon/match.js';
import { jsonOf } from '../runtime/json-of.js';
import { shownAddress } from '../net/addresses.js';
import { withDeadline } from '../net/cancellation.js';
import { isBlocked } from '../net/challenge.js';
import type { HttpRequest } from '../net/redirects.js';
import type { NetworkPolicy, Session } from '../net/types.js';
import type { Engine } from '../runtime/engine.js';
import { excerpt, LooksSignedOut, UnmetExpectation } from '../runtime/failures.js';
import { Frame } from '../runtime/frame.js';
import { compileClearing, compileSteps } from '../runtime/program.js';
import { compileInputCheck, Output } from '../runtime/schemas.js';
import { traced } from '../runtime/trace.js';
import type { CallResult, StepListener } from '../runtime/types.js';
import { redactor, tokensOf } from '../session/redact.js';
import { attemptOf, readParentPage } from './attempt.js';
import { idIn } from './confirm/data.js';
import { judgeAnswer } from './confirm/judge.js';
import { judgeByReadingAgain } from './confirm/reading-again.js';
import { type Finding, rejected, unknown, written } from './confirm/types.js';
import { heldRequest } from './from-page.js';
import { isAddressedByInput, withExampleKeys } from './missing-record.js';
import { type Plan, planOf } from './plan.js';
import { previewOf, type WritePreview } from './preview.js';
import { formPageOf, renderWrite } from './request.js';
import { WriteRun } from './write-run.js';

export type { WritePreview };

export interface SendOptions {
  network: NetworkPolicy;
  session?: Session;
  signal: AbortSignal;
  onStep?: StepListener;
  /** Awaited when all is ready. If it fails, nothing is sent. */
  beforeSending?(): Promise<void>;
}

/** The site asked to sign in after the write had left. Renew the session for the next call; this one has had its one try. */
export class LapsedDuringWrite extends ToolError {}

interface Prepared {
  request: HttpRequest;
  frame: Frame;
}

/** A tool that changes its site: previewed without a request, sent at most once, and confirmed from the answer. */
export class WriteTool {
  private readonly checkInput: (input: unknown) => JsonObject;
  private readonly output: Output;
  private readonly plan: Plan;
  private readonly clearSearch: ReturnType<typeof compileClearing>;

  /** Throws `invalid_recipe` if it is unclear which request changes the site. */
  constructor(
    readonly definition: ToolDefinition,
    private readonly engine: Engine,
  ) {
    this.checkInput = compileInputCheck(definition.inputSchema);
    this.output = new Output(definition.outputSchema);
    this.plan = planOf(definition.recipe);
    compileSteps(definition.recipe.steps);
    const searches = this.plan.before.flatMap((step) => (step.op === 'lookup' ? (step.refresh ?? []) : []));
    this.clearSearch = compileClearing({ strategy: definition.recipe.strategy, steps: searches }, engine.resources);
  }

  /** Checks the input, and makes no request. */
  preview(input: unknown): WritePreview {
    return previewOf(this.plan, this.definition.site, this.checkInput(input));
  }

  /** Does all that comes before the write, and gives the request instead of sending it. */
  rehearse(input: unknown, options: SendOptions): Promise<HttpRequest> {
    return this.withRun(input, options, async (run) => (await this.prepare(run)).request);
  }

  /** Once the request may have left, the only failures are `write_rejected`, `not_found`, `blocked` and `outcome_unknown`. */
  async send(input: unknown, options: SendOptions): Promise<CallResult> {
    let started: WriteRun | undefined;
    const redact = redactor(options.session ? tokensOf(options.session) : []);
    const { finding, result } = await this.withRun(input, options, async (run) => {
      started = run;
      const parentPage = await readParentPage(this.plan, run);
      const prepared = await this.prepare(run).catch((error: unknown) => this.failAsMissingOr(error, run));
      return run.inTurn(prepared.request, async () => {
        await options.beforeSending?.();
        const write = { index: this.plan.before.length, ops: [this.plan.write.op] };
        const dispatch = (): Promise<Finding> => this.dispatch(run, prepared, parentPage);
        return this.conclude(await traced(prepared.frame, write, dispatch), run, prepared);
      });
    }).catch((error: unknown) => {
      if (!started?.mayHaveLeft) throw error;
      return { finding: unknown(messageOf(error)), result: undefined };
    });

    const message = finding.message?.trim() ? excerpt(redact(finding.message), 300) : null;
    const reason = redact(finding.evidence) + (message ? `: ${JSON.stringify(message)}` : '');
    const Failure = finding.isSignedOut ? LapsedDuringWrite : ToolError;
    if (finding.outcome === 'rejected') {
      if (finding.isBlocked) throw new ToolError('blocked', `The change did not reach the site; ${reason}`);
      if (finding.isMissing) throw new ToolError('not_found', `The site has no such record; ${reason}`);
      throw new Failure('write_rejected', `The site did not make the change; ${reason}`);
    }
    if (finding.outcome === 'unknown') {
      const advice = 'Look at the site before sending it again';
      throw new Failure('outcome_unknown', `The request was sent, and may have made the change; ${reason}. ${advice}`);
    }
    const receipt = receiptOf(finding, message, redact);
    const meta = { strategy: this.definition.recipe.strategy, requests: started?.requests ?? 1 };
    return { result: result ?? (this.output.isList ? [] : receipt), meta };
  }

  private withRun<T>(given: unknown, options: SendOptions, use: (run: WriteRun) => Promise<T>): Promise<T> {
    const { site, origins, recipe } = this.definition;
    const { session, onStep } = options;
    // A write that queued for long would leave with too little time for its answer.
    const network = {
      precedence: { waitUntil: performance.now() + this.engine.resources.limits.queueMs / 2 },
      ...options.network,
    };
    return withDeadline(options.signal, this.engine.resources.limits.callMs, (signal) => {
      const input = this.checkInput(given);
      const { resources } = this.engine;
      const run = new WriteRun(resources, { site, origins, network, session, signal, input, onStep }, recipe.strategy);
      if (!session) return use(run);
      return resources.searches.write(site, signal, (isAlone) =>
        isAlone ? use(run).finally(() => this.clearSearch(run.options)) : use(run),
      );
    });
  }

  private async prepare(run: WriteRun): Promise<Prepared> {
    const { before, write } = this.plan;
    const { site, input, session } = run.options;
    const frame = new Frame(run, { site, input, session: session?.values ?? {}, loop: {}, vars: {} });
    let request: HttpRequest;
    if (write.write?.fromPage) {
      request = await this.engine.withGuardedTab(run.options, (tab, guard) =>
        heldRequest(this.plan, frame, run, tab, guard),
      );
    } else {
      // Compiled anew, so that no lookup remembers an id that may have gone to another record since.
      await compileSteps(before)(frame).catch((error: unknown) => run.failAsLapsedOr(error));
      request = await renderWrite(write, frame.scope, formPageOf(write, run.pages));
    }
    run.checkAllowed(request);
    return { request, frame };
  }

  /** Steps that fail for this record, and work for the example's, are not broken. */
  private async failAsMissingOr(error: unknown, { shared, options }: WriteRun): Promise<never> {
    const mayBeMissing =
      error instanceof LooksSignedOut || (error instanceof ToolError && error.code === 'recipe_failed');
    const other = mayBeMissing && withExampleKeys(this.plan, options.input, this.definition.examples);
    if (!other) throw error;
    const { strategy } = this.definition.recipe;
    const prepareFor = (input: JsonObject): Promise<Prepared> =>
      this.prepare(new WriteRun(shared, { ...options, input, onStep: undefined }, strategy));
    await prepareFor(other.input).catch((cause: unknown) => Promise.reject(isBlocked(cause) ? cause : error));
    if (
      await prepareFor(options.input).catch((cause: unknown) => (isBlocked(cause) ? Promise.reject(cause) : undefined))
    )
      throw new ToolError('site_unavailable', 'The site faltered before anything was sent. Call again', {
        cause: error,
      });
    const detail = `The site has no record for this ${other.keys.join(' and ')}, or none that it offers this change for`;
    throw new ToolError('not_found', detail, { cause: error });
  }

  private async dispatch(run: WriteRun, { request }: Prepared, parentPage?: Page): Promise<Finding> {
    const attempt = { ...attemptOf(this.definition, this.plan, run, request), parentPage };
    let finding: Finding;
    try {
      const answer = await run.sendOnce(request);
      const location = run.redirectOf(answer, request);
      finding = run.leadsToProvider(location)
        ? unknown('it asked to sign in', { isSignedOut: true })
        : await judgeAnswer(answer, location, attempt);
    } catch (error) {
      if (!run.mayHaveLeft) throw error;
      if (isBlocked(error)) return rejected(error.message, { isBlocked: true });
      finding = unknown(messageOf(error));
    }
    if (finding.isMissing) {
      const isSignedOut = await run.hasLapsed();
      return { ...finding, isSignedOut, isMissing: !isSignedOut && isAddressedByInput(this.plan) };
    }
    return finding.outcome === 'written' ? finding : ((await judgeByReadingAgain(finding, attempt)) ?? finding);
  }

  /** Runs the recipe's own checks and readers of the answer. Its checks outweigh all but the site's refusal. */
  private async conclude(finding: Finding, run: WriteRun, { frame }: Prepared): Promise<Conclusion> {
    const { write, after } = this.plan;
    const { page } = finding;
    if (after.length === 0 || finding.outcome === 'rejected' || !page) return { finding };
    const hasChecks = after.some(({ op }) => op === 'expect');
    try {
      run.answerNextWith(page);
      frame.rows = [];
      await compileSteps(
        [{ op: 'http', url: '/', save: write.save, optional: write.optional }, ...after],
        (index) => `${this.definition.recipe.steps.length - after.length + index}`,
      )(frame);
    } catch (error) {
      if (!hasChecks || !(error instanceof UnmetExpectation || error instanceof LooksSignedOut)) return { finding };
      const isRefusal = error.code === 'invalid_input';
      return { finding: (isRefusal ? rejected : unknown)(error.message) };
    }
    const checked = hasChecks ? written("the recipe's checks hold", { page }) : finding;
    return { finding: checked, result: this.resultOf(frame.rows.map(({ fields }) => fields)) };
  }

  /** A change that was made is no failure because its result has another shape. */
  private resultOf(rows: Row[]): CallResult['result'] | undefined {
    try {
      const shaped = this.output.shape(rows);
      return this.output.isList ? shaped : shaped[0];
    } catch {
      return undefined;
    }
  }
}

interface Conclusion {
  finding: Finding;
  result?: CallResult['result'];
}

function receiptOf({ evidence, page }: Finding, message: string | null, redact: (text: string) => string): Row {
  const json = page && jsonOf(page);
  const isShown = (each?: Page): each is Page => each !== undefined && /html/i.test(each.headers['content-type'] ?? '');
  return { evidence, message, url: isShown(page) ? redact(addressOf(page)) : null, id: idIn(json) ?? null };
}

function addressOf({ url }: Page): string {
  return containing(SECRET_PARAMETERS).test(new URL(url).search) ? shownAddress(url) : url;
}
