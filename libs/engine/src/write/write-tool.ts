import { type JsonObject, messageOf, type Row, type ToolDefinition, ToolError } from '#recipes';
import { withDeadline } from '../net/cancellation.js';
import { isBlocked } from '../net/http/challenge.js';
import type { HttpRequest } from '../net/redirects.js';
import type { NetworkPolicy, Session } from '../net/types.js';
import type { Engine } from '../runtime/engine.js';
import { LooksSignedOut, UnmetExpectation } from '../runtime/failures.js';
import { compileClearing, compileSteps } from '../runtime/program.js';
import { compileInputCheck, Output } from '../runtime/schemas.js';
import { traced } from '../runtime/trace.js';
import type { CallResult, StepListener } from '../runtime/types.js';
import { redactor, tokensOf } from '../session/redact.js';
import { attemptOf, readParentPage } from './attempt.js';
import { judgeAnswer } from './confirm/judge.js';
import { judgeEdit } from './confirm/read-back.js';
import { judgeByReadingAgain } from './confirm/reading-again.js';
import { findRecord, type Whereabouts } from './confirm/record.js';
import { type Attempt, type Finding, rejected, unknown, written } from './confirm/types.js';
import { type ReadTool, type Subject, Witness } from './confirm/witness.js';
import { takeStep } from './earlier-steps.js';
import { FileInputs, type OpenFile } from './file-inputs.js';
import { isAddressedByInput, keysOf } from './missing-record.js';
import { failureOf, receiptOf } from './outcome.js';
import { type Leg, type Plan, planOf } from './plan.js';
import { type Prepared, Preparer } from './prepare.js';
import type { Change } from './present.js';
import { changesOf, checkStillAsShown, previewOf, withFiles, type WritePreview } from './preview.js';
import { WriteRun } from './write-run.js';

export type { Change, ReadTool, WritePreview };
export { LapsedDuringWrite } from './outcome.js';

export interface SendOptions {
  network: NetworkPolicy;
  session?: Session;
  signal: AbortSignal;
  onStep?: StepListener;
  /** Awaited when all is ready. If it fails, nothing is sent. */
  beforeSending?(): Promise<void>;
  /** Gives a way to read the bytes of an input that is a file. */
  openFile?: OpenFile;
  /** What the approver was shown. If the record holds something else by now, nothing is sent. */
  shown?: readonly Change[];
  /** The site's read tools, of which one may show the record. */
  readTools?: readonly ReadTool[];
}

interface Conclusion {
  finding: Finding;
  result?: CallResult['result'];
}

/** A write that may have left. */
interface Sending extends Conclusion {
  attempt?: Attempt;
  present?: JsonObject;
  record?: Whereabouts;
}

const READ_BACK_MS = 10_000;

/** A tool that changes its site: previewed unsent, sent at most once, and confirmed from the site. */
export class WriteTool {
  private readonly checkInput: (input: unknown) => JsonObject;
  private readonly files: FileInputs;
  private readonly output: Output;
  private readonly plan: Plan;
  private readonly preparer: Preparer;
  private readonly clearSearch: ReturnType<typeof compileClearing>;

  /** Throws `invalid_recipe` if it is unclear which request changes the site. */
  constructor(
    readonly definition: ToolDefinition,
    private readonly engine: Engine,
  ) {
    this.files = new FileInputs(definition);
    const check = compileInputCheck(this.files.schema);
    this.checkInput = (input) => check(this.files.byName(input));
    this.output = new Output(definition.outputSchema);
    this.plan = planOf(definition.recipe);
    this.preparer = new Preparer(definition, this.plan, engine);
    compileSteps(definition.recipe.steps);
    const searches = this.plan.before.flatMap((step) => (step.op === 'lookup' ? (step.refresh ?? []) : []));
    this.clearSearch = compileClearing({ strategy: definition.recipe.strategy, steps: searches }, engine.resources);
  }

  private get isEdit(): boolean {
    return this.plan.write.write?.edits !== undefined;
  }

  /** Checks the input, and makes no request. */
  preview(input: unknown): WritePreview {
    return withFiles(previewOf(this.plan, this.definition.site, this.checkInput(input)), this.files.factsIn(input));
  }

  /** Reads the record, and gives what an edit would change in it. */
  changes(input: unknown, options: SendOptions): Promise<Change[]> {
    return this.withRun(input, options, async (run) => {
      const present = await this.preparer
        .look(run)
        .catch((error: unknown) => this.preparer.failAsMissingOr(error, run));
      return changesOf(present, run.options);
    });
  }

  /** Gives the requests of a call, of which the last, the change itself, is not sent. Earlier steps of a form are. */
  rehearse(input: unknown, options: SendOptions): Promise<HttpRequest[]> {
    return this.withRun(input, options, async (run) => {
      const { requests, stop } = await this.takeSteps(run, await this.preparer.prepare(run));
      if (stop) throw new ToolError('recipe_failed', stop.evidence);
      return requests;
    });
  }

  /** Once a request may have left, the only failures are `write_rejected`, `not_found`, `blocked` and `outcome_unknown`. */
  async send(given: unknown, options: SendOptions): Promise<CallResult> {
    const input = this.checkInput(given);
    const { readTools = [], signal } = options;
    const subject = this.subjectOf(input);
    const witness = await Witness.summon(readTools, subject, signal);
    let started: WriteRun | undefined;
    const sending = await this.withRun(given, options, (run) => this.sendIn((started = run), options)).catch(
      (error: unknown): Sending => {
        if (!started?.mayHaveLeft) throw error;
        return { finding: unknown(messageOf(error)) };
      },
    );

    const { record = {}, result } = sending;
    // The write has left, so no failure of a reading may pass for the call's.
    const finding = await this.readBack(sending, subject, witness, options).catch(() => sending.finding);

    const redact = redactor(options.session ? tokensOf(options.session) : []);
    if (finding.outcome !== 'written') throw failureOf(finding, redact);
    const receipt = receiptOf(finding, record, this.definition, this.plan, redact);
    const meta = { strategy: this.definition.recipe.strategy, requests: started?.requests ?? 1 };
    return { result: result ?? (this.output.isList ? [] : receipt), meta };
  }

  private subjectOf(input: JsonObject): Subject {
    const keys = keysOf(this.plan, input);
    const those = (areKeys: boolean): JsonObject =>
      Object.fromEntries(Object.entries(input).filter(([name]) => keys.includes(name) === areKeys));
    return { tool: this.definition, keys: those(true), values: those(false) };
  }

  private async withRun<T>(given: unknown, options: SendOptions, use: (run: WriteRun) => Promise<T>): Promise<T> {
    const { site, origins, recipe } = this.definition;
    const { session, onStep } = options;
    // A write that queued for long would leave with too little time for its answer.
    const network = {
      precedence: { waitUntil: performance.now() + this.engine.resources.limits.queueMs / 2 },
      ...options.network,
    };
    const uploads = await this.files.uploadsIn(given, options.openFile);
    const { callMs, fileMs } = this.engine.resources.limits;
    return withDeadline(options.signal, uploads.length > 0 ? fileMs : callMs, (signal) => {
      const access = { uploads, site, origins, network, session, signal, input: this.checkInput(given), onStep };
      const { resources } = this.engine;
      const run = new WriteRun(resources, access, recipe.strategy, async () => options.beforeSending?.());
      if (!session) return use(run);
      return resources.searches.write(site, signal, (isAlone) =>
        isAlone ? use(run).finally(() => this.clearSearch(run.options)) : use(run),
      );
    });
  }

  private async sendIn(run: WriteRun, { shown = [] }: SendOptions): Promise<Sending> {
    const { plan, preparer, definition } = this;
    const parentPage = await readParentPage(plan.legs[0], run);
    const prepared = await preparer.prepare(run).catch((error: unknown) => preparer.failAsMissingOr(error, run));
    checkStillAsShown(changesOf(prepared.present, run.options), shown);
    return run.inTurn(prepared.request, async () => {
      await run.askLeave();
      // What was there before the first step is what the outcome is told by.
      const attempt = {
        ...attemptOf(definition, plan.legs[0], run, prepared.request),
        parentPage,
        isEdit: this.isEdit,
      };
      const write = { index: definition.recipe.steps.indexOf(plan.write), ops: [plan.write.op] };
      const finding = await traced(prepared.frame, write, () => this.dispatch(run, prepared, attempt));
      const conclusion = await this.conclude(finding, run, prepared);
      const { page, outcome } = conclusion.finding;
      const record =
        page && outcome === 'written' ? await findRecord(page, attempt, !!plan.write.write?.namesRecord) : {};
      return { ...conclusion, attempt, present: prepared.present, record };
    });
  }

  /** Sends the form's earlier steps. `requests` are theirs and the change's, unless the site has put a `stop` to it. */
  private async takeSteps(
    run: WriteRun,
    { request, frame }: Prepared,
  ): Promise<{ requests: HttpRequest[]; stop?: Finding }> {
    const { legs } = this.plan;
    const requests = [request];
    for (let at = 1; at < legs.length; at++) {
      const pair = legs.slice(at - 1, at + 1) as [Leg, Leg];
      const attempt = attemptOf(this.definition, pair[0], run, requests.at(-1)!);
      const next = await takeStep(pair, requests.at(-1)!, attempt, run, frame);
      if ('outcome' in next) return { requests, stop: next };
      requests.push(next);
    }
    return { requests };
  }

  private async sendLast(run: WriteRun, request: HttpRequest, attempt: Attempt): Promise<Finding> {
    attempt.url = request.url.href;
    const answer = await run.sendOnce(this.plan.write, request);
    const location = run.redirectOf(answer, request);
    if (run.leadsToProvider(location)) return unknown('it asked to sign in', { isSignedOut: true });
    return judgeAnswer(answer, location, attempt);
  }

  private async dispatch(run: WriteRun, prepared: Prepared, attempt: Attempt): Promise<Finding> {
    let finding: Finding;
    let isPartial = true;
    try {
      const { requests, stop } = await this.takeSteps(run, prepared);
      isPartial = stop !== undefined;
      finding = stop ?? (await this.sendLast(run, requests.at(-1)!, attempt));
    } catch (error) {
      if (!run.mayHaveLeft) throw error;
      if (isBlocked(error)) return rejected(error.message, { isBlocked: true });
      finding = unknown(messageOf(error));
    }
    if (finding.isMissing) {
      const isSignedOut = await run.hasLapsed();
      return { ...finding, isSignedOut, isMissing: !isSignedOut && isAddressedByInput(this.plan) };
    }
    // What an earlier step has left on the site's pages is a draft.
    if (isPartial) return { ...finding, isPartial };
    return finding.outcome === 'written' ? finding : ((await judgeByReadingAgain(finding, attempt)) ?? finding);
  }

  /** An edit's record is read as it was before the write, and any record by a read tool that shows it. */
  private async readBack(
    { finding, attempt, present = {}, record }: Sending,
    subject: Subject,
    witness: Witness | undefined,
    { network, session, signal, readTools = [] }: SendOptions,
  ): Promise<Finding> {
    if (!attempt || finding.isPartial) return finding;
    const input = { ...subject.keys, ...subject.values };
    const look = (): Promise<JsonObject | undefined> =>
      withDeadline(signal, READ_BACK_MS, (limited) =>
        this.withRun(input, { network, session, signal: limited }, (run) => this.preparer.look(run)),
      ).catch(() => undefined);
    const judged = await judgeEdit(finding, attempt, { input, before: present, look });
    if (attempt.isCreating && record?.id && !witness?.isKeyed)
      return Witness.confirmNew(judged, record.id, readTools, subject, signal);
    return witness ? witness.judge(judged, attempt, present) : judged;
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
