import type { Frame, Page } from 'playwright-core';
import { isWithin } from '../../net/addresses.js';
import { segmentsOf } from '../../net/safety.js';
import type { Access } from '../../net/types.js';
import { sameText } from '../../values/text.js';
import { compose, type Composed } from './composed.js';
import { type OutgoingRequest, valuesIn } from '../requests/write-rules.js';

/** Runs in each document. `within` gives what it has given for the document in a frame element. */
export type DocumentScript<Result, Argument> = (
  composed: Composed,
  within: (frame: Element) => Result | undefined,
  argument: Argument,
) => Result;

type Numbered = Record<symbol, number | undefined>;

/** Runs in the page. False for a frame that nobody sees. */
function numberIfSeen(frame: Element, number: number): boolean {
  (frame as unknown as Numbered)[Symbol.for('tooldrop.frame')] = number;
  return frame.clientWidth > 2 && frame.clientHeight > 2 && frame.checkVisibility({ visibilityProperty: true });
}

/** The frames that are part of a page: those of the tool's origins, and those that such a document has written. */
export class Frames {
  /** In a capture: a frame of another origin counts too if it is asked with one of these values. Its rows may be the task's. */
  readonly entered = new Set<string>();
  /** In a capture whose recording acts in a frame: a frame of any origin counts. */
  takesAny = false;
  private readonly adopted: string[] = [];
  private lastNumber = 0;

  constructor(
    readonly page: Page,
    private readonly access: Pick<Access, 'origins'>,
  ) {}

  get main(): Frame {
    return this.page.mainFrame();
  }

  isOwn(address: string): boolean {
    return URL.canParse(address) && isWithin(new URL(address), [...this.access.origins, ...this.adopted]);
  }

  /** Whether the document that a frame asks for is part of the page. */
  takes(request: OutgoingRequest): boolean {
    if (this.isOwn(request.url)) return true;
    const { origin, pathname } = new URL(request.url);
    const sent = [...segmentsOf(pathname), ...valuesIn(request).map(([, value]) => value)];
    const isAsked = [...this.entered].some((value) => value.length > 2 && sent.some((each) => sameText(each, value)));
    if (isAsked || this.takesAny) this.adopted.push(origin);
    return isAsked || this.takesAny;
  }

  inside(parent: Frame): Frame[] {
    return parent.childFrames().filter((frame) => frame.url().startsWith('about:') || this.isOwn(frame.url()));
  }

  /** A frame, and then those in it at any depth. */
  all(from = this.main): Frame[] {
    return [from, ...this.inside(from).flatMap((frame) => this.all(frame))];
  }

  /** Runs the script in the frames that are seen, from the innermost to the page itself. */
  async read<Result, Argument>(
    script: DocumentScript<Result, Argument>,
    argument: Argument,
    frame = this.main,
  ): Promise<Result> {
    const results: Record<number, Result> = {};
    const readChild = async (child: Frame): Promise<void> => {
      const number = ++this.lastNumber;
      const element = await child.frameElement();
      if (await element.evaluate(numberIfSeen, number)) results[number] = await this.read(script, argument, child);
    };
    // Reading fails while one document replaces another, and for a frame that has gone.
    const readTwice = (child: Frame): Promise<void> => readChild(child).catch(() => readChild(child));
    await Promise.allSettled(this.inside(frame).map(readTwice));
    const within = `((results) => (frame) => results[frame[Symbol.for('tooldrop.frame')]])(${JSON.stringify(results)})`;
    return frame.evaluate<Result>(
      `(${String(script)})((${String(compose)})(), ${within}, ${JSON.stringify(argument)})`,
    );
  }
}
