import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { isAttachment } from '../../net/bodies/file-names.js';
import type { Exchange } from '../../net/types.js';

const POLL_MS = 50;
const SLICE_BYTES = 1024 * 1024;
const SAVED = 'tooldrop.saved';

/** A file that a browser would save. One without a `request` was made by the page's script. */
export interface Offer {
  url: string;
  /** What the page calls it. */
  name?: string;
  request?: Exchange;
}

type Holder = Record<symbol, Map<string, Blob>>;

/** Runs in the page. A script lets go of its file as soon as it has offered it. */
function keepBlobs(key: string): void {
  const blobs = ((window as unknown as Holder)[Symbol.for(key)] = new Map());
  const create = URL.createObjectURL.bind(URL);
  URL.createObjectURL = (source) => {
    const url = create(source);
    blobs.set(url, source);
    return url;
  };
}

/** Whether a browser that navigates to this answer has reached a file, and no page. */
export function isFileAnswer(status: number | undefined, type = 'text/html', disposition?: string): boolean {
  return status === 200 && (isAttachment(disposition) || !/html/i.test(type));
}

/** Hears of the files that a tab's actions lead to. The tab itself saves none. */
export class Downloads {
  private offer?: Offer;
  private firstExchange = 0;

  constructor(
    private readonly page: Page,
    private readonly exchanges: readonly Exchange[],
  ) {
    page.on('download', (saved) => {
      const [url, name] = [saved.url(), saved.suggestedFilename()];
      this.offer ??= { url, name, request: url.startsWith('http') ? this.requestFor(url) : undefined };
    });
  }

  attach(): Promise<unknown> {
    return this.page.addInitScript(keepBlobs, SAVED);
  }

  beginAction(): void {
    this.offer = undefined;
    this.firstExchange = this.exchanges.length;
  }

  noteServed(url: string): void {
    this.offer ??= { url, request: this.requestFor(url) };
  }

  /** The file of the last action, which a script may take a while to make. */
  async next(waitMs: number): Promise<Offer | undefined> {
    for (const end = Date.now() + waitMs; !this.offer && Date.now() < end;) await sleep(POLL_MS);
    return this.offer;
  }

  /** A request of the last action that the page's own site turned down. */
  refusal(): Exchange | undefined {
    const { origin } = new URL(this.page.url());
    return this.exchanges.slice(this.firstExchange).find(({ url, status }) => status >= 400 && url.startsWith(origin));
  }

  /** A file that the page has made, a slice at a time. */
  async open({ url }: Offer): Promise<{ type: string; size: number; bytes: AsyncIterable<Buffer> }> {
    const find = async ([key, address]: string[]): Promise<Blob> =>
      (window as unknown as Holder)[Symbol.for(key!)]!.get(address!) ?? (await fetch(address!)).blob();
    const blob = await Promise.any(this.page.frames().map((frame) => frame.evaluateHandle(find, [SAVED, url])));
    const { type, size } = await blob.evaluate(({ type, size }) => ({ type, size }));
    const read = (whole: Blob, [from, to]: number[]): Promise<string> =>
      new Promise((resolve, reject) => {
        const reader = new FileReader();
        reader.onload = () => resolve(reader.result as string);
        reader.onerror = () => reject(reader.error!);
        reader.readAsDataURL(whole.slice(from, to));
      });
    async function* slices(): AsyncGenerator<Buffer> {
      for (let at = 0; at < size; at += SLICE_BYTES)
        yield Buffer.from((await blob.evaluate(read, [at, at + SLICE_BYTES])).split(',')[1]!, 'base64');
    }
    return { type, size, bytes: slices() };
  }

  /** The first of a chain of redirects, since the later addresses may hold only once. */
  private requestFor(url: string): Exchange {
    const sent = this.exchanges.slice(this.firstExchange);
    let at = sent.findLastIndex((each) => each.url === url);
    while (at > 0 && sent[at]!.redirectedFrom !== undefined) {
      const from = sent[at]!.redirectedFrom;
      at = sent.slice(0, at).findLastIndex((each) => each.url === from);
    }
    return sent[at] ?? getting(url);
  }
}

export function getting(url: string): Exchange {
  const unanswered = { status: 0, responseHeaders: {}, body: '' };
  return { kind: 'document', method: 'GET', url, requestHeaders: {}, sentAt: Date.now(), ...unanswered };
}
