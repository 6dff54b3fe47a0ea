import { ToolError } from '#recipes';
import { AnswerLog, type LoggedAnswer } from '../net/answer-log.js';
import { noticeOf, phrasesBeyond, showsNotice, type Wording, wordingOf } from '../net/wording.js';
import { pause, PAUSES } from '../runtime/faltering/pause.js';
import type { BuildContext } from '../spec/types.js';
import { endpointKey, LONGEST_NOTICE, suspectsAmong } from './suspects.js';

/** A site may have a notice for its pages and another for its data. */
const MAX_RESTARTS = 3;
const VOLLEY = { size: 3, most: 8 };
/** A page that changes by chance hardly follows the pace so many times. */
const ROUNDS = 3;
const LEAST_LOSS = 3;
const MAY_COME_OF_NOTICE = new Set(['build_failed', 'recipe_failed', 'recording_failed']);

/** Tells by experiment whether an answer was the site's "too quickly": haste brings it, and a pause ends it. */
class NoticeTest {
  constructor(
    private readonly suspect: LoggedAnswer,
    private readonly answers: LoggedAnswer[],
    private readonly context: BuildContext,
  ) {}

  async run(): Promise<string | undefined> {
    const { suspect, answers } = this;
    const served = await this.otherAnswer();
    const telling = served ? phrasesBeyond(suspect, served) : [];
    if (telling.length === 0 || telling.length > LONGEST_NOTICE) return undefined;
    const notice = noticeOf(suspect, telling);
    const isNotice = (now?: Wording): boolean => now !== undefined && showsNotice(now, notice);
    // A notice that only a list's later pages get is waited out by paging itself, without slowing the rest.
    const first = answers.find((answer) => endpointKey(answer) === endpointKey(suspect))!;
    for (let round = 0; round < ROUNDS; round++) {
      if (!(await this.provoke(first, isNotice))) return undefined;
      const calm = await this.afterPause(first, isNotice, PAUSES.long);
      if (!calm || !this.hasMore(calm)) return undefined;
    }
    return notice;
  }

  /** What the suspect's request gives when the site is not pressed, if that is another page. */
  private async otherAnswer(): Promise<Wording | undefined> {
    const { suspect } = this;
    const isSame = (now?: Wording): boolean => now !== undefined && phrasesBeyond(suspect, now).length === 0;
    const now = await this.ask(suspect);
    if (!isSame(now)) return now;
    const control = this.control();
    if (!control) return this.afterPause(suspect, isSame, PAUSES.long.slice(0, 1));
    // No pause is needed to see that the site serves another request, and still says the same to this one.
    const other = await this.ask(control);
    if (phrasesBeyond(suspect, control).some((phrase) => other?.phrases.has(phrase)))
      return this.afterPause(suspect, isSame, PAUSES.long);
    const again = await this.ask(suspect);
    return isSame(again) ? undefined : again;
  }

  /** A request that had another answer, to the same endpoint if that leaves no search in a login's session. */
  private control(): LoggedAnswer | undefined {
    const { suspect } = this;
    const others = this.answers.filter(
      (answer) => answer.request.url.origin === suspect.request.url.origin && phrasesBeyond(suspect, answer).length > 0,
    );
    const isPeer = (answer: LoggedAnswer): boolean => endpointKey(answer) === endpointKey(suspect);
    return (this.context.sessions ? undefined : others.find(isPeer)) ?? others[0];
  }

  /** A notice takes the place of something, which a banner that comes and goes does not. */
  private hasMore(calm: Wording): boolean {
    const lost = phrasesBeyond(calm, this.suspect).length;
    return calm.size >= this.suspect.size + LEAST_LOSS || lost > calm.phrases.size / 2;
  }

  private async provoke(answer: LoggedAnswer, isNotice: (now?: Wording) => boolean): Promise<boolean> {
    for (let count = 0; count < VOLLEY.most; count++) {
      const volley = await Promise.all(Array.from({ length: VOLLEY.size }, () => this.ask(answer)));
      if (volley.every(isNotice)) return true;
    }
    return false;
  }

  private async afterPause(
    answer: LoggedAnswer,
    isStill: (now?: Wording) => boolean,
    pauses: readonly number[],
  ): Promise<Wording | undefined> {
    const { engine, signal } = this.context;
    for (const units of pauses) {
      await pause(units * engine.resources.limits.rereadMs, signal);
      const now = await this.ask(answer);
      if (!isStill(now)) return now;
    }
    return undefined;
  }

  private async ask({ request: { url, ...request }, site, hadSession }: LoggedAnswer): Promise<Wording | undefined> {
    const { engine, network, signal, sessions } = this.context;
    const session = hadSession ? await sessions?.current() : undefined;
    const access = { site, origins: [url.origin], network, signal, session };
    const page = await engine
      .fetch({ ...request, url: url.href, mayFollow: () => false }, access)
      .catch(() => undefined);
    signal.throwIfAborted();
    return page?.status === 200 ? wordingOf(page.text) : undefined;
  }
}

async function learnsNotice({ answers }: AnswerLog, hasFailed: boolean, context: BuildContext): Promise<boolean> {
  for (const suspect of suspectsAmong(answers, { hasFailed, isSignedIn: context.sessions !== undefined })) {
    const notice = await new NoticeTest(suspect, answers, context).run();
    if (!notice) continue;
    const throttle = context.engine.queues.throttle(suspect.request.url.origin);
    throttle.notices.add(notice);
    throttle.slowDown(performance.now());
    context.report('the site has a page for requests that come too quickly; starting this stage again, more slowly');
    return true;
  }
  return false;
}

/**
 * Runs a stage so that it waits whenever the site says "too quickly". A page with status 200 is known for such only
 * afterwards; what the stage made of it is then thrown away, and the stage runs again.
 */
export async function atSitesPace<T>(
  context: BuildContext,
  stage: (context: BuildContext) => Promise<T>,
  isFailure: (result: T) => boolean = () => false,
): Promise<T> {
  if (context.network.answers) return stage(context);
  for (let restarts = 0; ; restarts++) {
    const log = new AnswerLog();
    const working = stage({ ...context, network: { ...context.network, answers: log } });
    const hasFailed = await working.then(isFailure, (error: unknown) => {
      if (error instanceof ToolError && !MAY_COME_OF_NOTICE.has(error.code)) throw error;
      return error instanceof ToolError;
    });
    if (restarts === MAX_RESTARTS || !(await learnsNotice(log, hasFailed, context))) return working;
  }
}
