import { isDeepStrictEqual } from 'node:util';
import { parseProposedReader, ToolError, type Page, type Recipe, type Row } from '#recipes';
import { isAnswered, pageOf } from '../capture/pages.js';
import type { Capture, Inferred } from '../capture/types.js';
import type { Seen } from '../net/types.js';
import { LoginNeeded } from '../page/sign-in-wall.js';
import { questionRedactor } from '../questions/secrets.js';
import type { Asker, ClosedQuestion, Proposal } from '../questions/types.js';
import { ProposalCheck, type Faults } from '../solve/proposed/faults.js';
import { outlinePages, type Outline } from '../solve/proposed/outline.js';
import { readsData } from '../solve/proposed/readers.js';
import { readsRows, type Task, taskOf } from '../spec/task.js';
import type { BuildContext, BuildRequest, Draft, Rejection, Verdict } from '../spec/types.js';
import { rowsNotIn } from '../values/compare.js';
import { captureTask, compileCapture, validateDraft } from './stages.js';

const COMPILES_A_READER = 3;

/** A verdict on its way past those who may propose a reader. */
class Refused extends ToolError {
  constructor(readonly verdict: Verdict & { passed: false }) {
    super('build_failed', verdict.explanation);
  }
}

/**
 * One stage of a build, with the reader that has been proposed for it. Where the stage asks how to read a page, or
 * cannot read it, an outline of the pages goes along, and a model or whoever proposed the last reader may try another.
 */
export class Proposing {
  private readonly context: BuildContext;
  private seen: Seen[] = [];
  private inferred?: Inferred;

  constructor(
    private readonly request: BuildRequest,
    given: BuildContext,
  ) {
    const asker = given.asker && this.withOutlines(given.asker);
    const own = { asker, saw: (each: Seen) => this.seen.push(each) };
    this.context = !readsRows(request) ? given : { ...given, ...own };
  }

  capture(earlier?: Capture): Promise<Capture> {
    return this.withReaders((request) => captureTask(request, this.context, earlier));
  }

  compile(capture: Capture, evidence: Rejection[]): Promise<Draft> {
    this.adopt(capture);
    return this.withReaders((request) => this.compileWith(request, capture, evidence));
  }

  /** A reader that comes after the draft was made is compiled here, since the workflow does not go back for it. */
  async validate(captured: () => Promise<Capture>, draft: Draft, isLastRound: boolean): Promise<Verdict> {
    let capture: Capture | undefined;
    const load = async (): Promise<Capture> => (capture ??= this.adopt(await captured()));
    const attempt = async (request: BuildRequest): Promise<Verdict> => {
      const isDrafted = isDeepStrictEqual(request.reader, draft.reader);
      const verdict = isDrafted
        ? await validateDraft(request, draft, this.context)
        : await this.prove(request, await load());
      if (verdict.passed || (isDrafted && verdict.canRetry && !isLastRound)) return verdict;
      await load();
      throw new Refused(verdict);
    };
    try {
      return await this.withReaders(attempt);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      return { ...error.verdict, canRetry: false, explanation: error.message, outline: error.outline };
    }
  }

  private adopt(capture: Capture): Capture {
    this.seen = [...capture.moments];
    this.inferred = capture.inferred;
    return capture;
  }

  private async prove(request: BuildRequest, capture: Capture): Promise<Verdict> {
    const evidence: Rejection[] = [];
    for (let round = 1; ; round++) {
      const verdict = await validateDraft(request, await this.compileWith(request, capture, evidence), this.context);
      if (verdict.passed || !verdict.canRetry || round === COMPILES_A_READER) return verdict;
      evidence.push(...verdict.rejections);
    }
  }

  /** A caller's reader is never passed over for one of the compiler's own. It may be the browser's, which the others are held to. */
  private async compileWith(request: BuildRequest, capture: Capture, evidence: Rejection[]): Promise<Draft> {
    const { reader } = request;
    if (!reader) return compileCapture(request, capture, evidence, this.context);
    // An earlier build's reader need not fit any more.
    if (!reader.isGuess || reader !== this.request.reader) await this.demandFit(reader);
    const draft = await compileCapture(request, capture, evidence, this.context);
    const uses = (recipe: Recipe | undefined): boolean =>
      recipe?.steps.some(({ op }) => op === (readsData(reader) ? 'map' : 'select')) ?? false;
    const candidates = draft.candidates.filter(
      ({ recipe, fallback }) => reader.isGuess || uses(recipe) || (!readsData(reader) && uses(fallback)),
    );
    return { ...draft, candidates, reader };
  }

  private async withReaders<T>(attempt: (request: BuildRequest) => Promise<T>): Promise<T> {
    const proposer = this.context.asker?.proposer;
    let unaided: ToolError | undefined;
    for (;;) {
      const reader = proposer ? proposer.standing(this.request.reader) : this.request.reader;
      try {
        // A model's next try is held to the pages at hand before the site is visited for it.
        if (reader && unaided) await this.demandFit(reader);
        return await attempt({ ...this.request, reader });
      } catch (error) {
        if (!isUnread(error) || !readsRows(this.request)) throw error;
        const isNoUse = error.message === unaided?.message;
        const why = reader ? await this.whyTurnedDown(reader, error) : error.message;
        if (reader) this.context.report(why);
        if (reader && !reader.isGuess) error.message = why;
        unaided ??= error;

        const outline = await this.outline();
        if (outline && !isNoUse && (await this.askForAnother(reader, why, outline))) continue;
        // A model's failed tries are in the log. The cause that its user needs is the one that came before them.
        throw Object.assign(unaided, { outline: outline?.text });
      }
    }
  }

  private async askForAnother(last: Proposal | undefined, why: string, outline: Outline): Promise<boolean> {
    const proposer = this.context.asker?.proposer;
    const standing = proposer?.standing();
    const isAnswer = standing !== undefined && !standing.isGuess;
    // A model's reader needs a sample to be held to, and does not come before the caller's own.
    const mayGuess = this.request.sample !== undefined && !this.request.reader && outline.isPromising;
    if (!proposer || !(isAnswer || mayGuess)) return false;
    return proposer.askForReader({
      text: `The task is: ${this.request.task} ${last ? 'The proposed reader was turned down. ' : ''}How are its rows read from the page?`,
      evidence: last ? `${why}\nIt was: ${JSON.stringify({ ...last, isGuess: undefined })}` : why,
      outline: outline.text,
      sample: this.task()?.sample ?? [],
    });
  }

  private async demandFit(reader: Proposal): Promise<void> {
    const { reasons, areFatal } = await this.faultsOf(reader);
    if (areFatal) throw new ToolError('build_failed', reasons.join(' '));
  }

  private async whyTurnedDown(reader: Proposal, { message }: ToolError): Promise<string> {
    const { reasons, areFatal } = await this.faultsOf(reader);
    const fits = this.task() && reasons.length === 0 ? ['It gives the sample.'] : [];
    return ['The proposed reader was turned down.', ...fits, ...reasons, ...(areFatal ? [] : [message])].join(' ');
  }

  private async faultsOf(reader: Proposal): Promise<Faults> {
    const { isGuess, ...proposed } = reader;
    try {
      // A caller's was checked as it came.
      if (isGuess) parseProposedReader(proposed);
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      return { reasons: [`${error.message}.`], areFatal: true };
    }
    const task = this.task();
    if (!task || this.seen.length === 0) return { reasons: [], areFatal: false };
    const hide = questionRedactor([], await this.context.sessions?.current());
    return new ProposalCheck(reader, task).faultsOn(this.pages(), hide);
  }

  /** Undefined until there is a sample, or rows have been picked. */
  private task(): Task | undefined {
    const isKnown = this.request.sample !== undefined || this.inferred?.picked !== undefined;
    return isKnown ? taskOf(this.request, this.inferred) : undefined;
  }

  /** The responses that can be read, and what the browser made of them. */
  private pages(): Page[] {
    return this.seen.flatMap((each) => [
      ...each.exchanges.filter((exchange) => isAnswered(exchange)).map(pageOf),
      pageOf(each),
    ]);
  }

  private async outline(pages = this.pages(), rows = this.task()?.sample ?? []): Promise<Outline | undefined> {
    const hide = await this.context.asker?.proposer?.hider();
    return hide && outlinePages(pages, rows, hide);
  }

  private withOutlines(asker: Asker): Asker {
    const outlined = async (question: ClosedQuestion): Promise<ClosedQuestion> => {
      if (question.kind !== 'list' && question.kind !== 'field') return question;
      const sample = this.task()?.sample ?? [];
      const rows = [...tellingRowsOf(question), ...sample];
      return { ...question, outline: (await this.outline(question.page && [question.page], rows))?.text };
    };
    return {
      ask: async (question) => asker.ask(await outlined(question)),
      recall: (key) => asker.recall(key),
      proposer: asker.proposer,
    };
  }
}

/** The build failed for a cause that a reader might mend. */
function isUnread(error: unknown): error is ToolError {
  if (error instanceof Refused) return !error.verdict.rejections.some(({ isUnpaged }) => isUnpaged);
  return (
    error instanceof ToolError && error.code === 'build_failed' && !error.remedy && !(error instanceof LoginNeeded)
  );
}

/** For the first options, a row that the one beside it does not give. */
function tellingRowsOf({ options }: ClosedQuestion): Row[] {
  return options.slice(0, 2).flatMap(({ rows = [] }, at) => {
    const others = options[1 - at]?.rows ?? [];
    return rowsNotIn(rows, others, Object.keys(rows[0] ?? {})).slice(0, 1);
  });
}
