import { compileField, type ControlPaging, type Page, ToolError } from '#recipes';
import { shownAddress } from '../../net/addresses.js';
import { cutOff, isCutOff } from '../faltering/cut-off.js';
import { pause, PAUSES } from '../faltering/pause.js';
import type { Frame } from '../frame.js';
import type { PageSink } from '../page-sink.js';

/** How a later page of a list was reached. */
export interface Arrival {
  /** A `control` may lead past the end, which a `flag` such as "has more" does not. A `guess` promises nothing. */
  by: 'control' | 'flag' | 'guess';
  /** Statuses that say that there is no such page. */
  pastEnd?: number[];
  /** Absent where asking again could turn another page. */
  askAgain?: () => Promise<Page>;
  /** Asks for the page after it, if its address can be told. */
  askBeyond?: () => Promise<Page | undefined>;
}

/** What to do about a page: how often to ask for it again, and what holds if it stays as it is. */
interface Remedy {
  pauses: readonly number[];
  failure?: ToolError;
  /** It would end the list after a full page. */
  isEarlyEnd?: boolean;
  isUnlike?: boolean;
}

/** Gives a later page of a list once it is sound, or has stayed as it is and may be believed. */
export type AskUntilSound = (page: Page, arrival: Arrival, sink: PageSink, frame: Frame) => Promise<Page>;

function hasNoRows({ url }: Page, though = 'the list led on to it'): ToolError {
  return new ToolError('recipe_failed', `${shownAddress(url)} has no rows, though ${though}`);
}

export function compileAskingAgain({ promises, ending }: ControlPaging): AskUntilSound {
  const readEnding = ending === undefined ? undefined : compileField(ending);
  const hasEnding = (page: Page): boolean => readEnding?.({ page }) !== undefined;

  /** The compiler's experiments take pages as they come, but for what a recipe itself promises. */
  function remedyInExperiment(page: Page, sink: PageSink): Remedy | undefined {
    const isBroken =
      promises && page.status < 300 && !sink.hasStatedTotal && sink.hasNoRowsOn(page) && !hasEnding(page);
    return isBroken ? { pauses: PAUSES.long, failure: hasNoRows(page) } : undefined;
  }

  function remedyInCall(page: Page, { by, pastEnd }: Arrival, sink: PageSink, frame: Frame): Remedy | undefined {
    const inspector = sink.inspector!;
    const { fill } = inspector.survey;
    const mayGoOn = (fill === 'full' || fill === 'likely') && !sink.hasStatedTotal;
    const earlyEnd = mayGoOn ? { pauses: PAUSES.once, isEarlyEnd: true } : undefined;
    if (page.status >= 300) return pastEnd?.includes(page.status) ? earlyEnd : undefined;
    const flaw = inspector.flawOf(page);
    if (flaw !== 'empty' && isCutOff(page, frame.run.options.usual))
      return { pauses: PAUSES.long, failure: cutOff(page) };
    if (flaw === 'unreadable') return { pauses: PAUSES.patient };
    if (flaw === 'unlike') return { pauses: PAUSES.twice, isUnlike: true };
    if (flaw !== 'empty') return flaw && earlyEnd;
    if (sink.hasStatedTotal || hasEnding(page) || inspector.hasEmptyStateOn(page)) return earlyEnd;

    const isPromised =
      by === 'flag'
        ? fill !== 'short'
        : by === 'control' && (promises ?? (fill === 'full' && !inspector.saysNothingFollows(page)));
    return isPromised ? { pauses: PAUSES.patient, failure: hasNoRows(page) } : earlyEnd;
  }

  return async (first, arrival, sink, frame) => {
    const { askAgain, askBeyond } = arrival;
    const { limits, options } = frame.run;
    let page = first;
    for (let tries = 0; ; tries++) {
      const remedy = sink.inspector ? remedyInCall(page, arrival, sink, frame) : remedyInExperiment(page, sink);
      if (!remedy) return page;
      const wait = remedy.pauses[tries];
      if (askAgain && wait !== undefined) {
        await pause(wait * limits.rereadMs, options.signal);
        page = await askAgain();
        continue;
      }

      frame.wasAskedAgain = tries > 1;
      if (remedy.failure) throw remedy.failure;
      if (remedy.isUnlike && askAgain) sink.inspector?.survey.settleNext();
      if (remedy.isEarlyEnd && !askAgain) sink.inspector?.survey.doubt('nothing follows a full page');
      const beyond = remedy.isEarlyEnd ? await askBeyond?.() : undefined;
      if (beyond && beyond.status < 300 && sink.wouldGoOnWith(beyond) && beyond.text !== page.text)
        throw hasNoRows(page, 'the page after it has');
      return page;
    }
  };
}
