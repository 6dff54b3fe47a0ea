import type { ChildProcess } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { pipeline, type Readable, Transform } from 'node:stream';

/** Leaves room for the largest response in base 64. */
export const MAX_MESSAGE_BYTES = 40_000_000;
export const MESSAGE_TOO_LARGE = `the browser's answer is larger than the limit of ${MAX_MESSAGE_BYTES / 1e6} MB`;
/** Chromium writes DevTools messages to this descriptor, with a zero byte after each. */
const FROM_BROWSER = 4;
const END = 0;
const EDGE_BYTES = 200;

/**
 * Playwright reads a message of any size into one string, so a page with a huge response, document or log line would
 * end this process. It has no option against that, and does not give out its child: `launch` must pass `mark` as an
 * argument, by which the child is found before Playwright reads from it.
 */
export async function withBoundedMessages<T>(
  mark: string,
  launch: () => Promise<T>,
): Promise<{ launched: T; pid?: number }> {
  let pid: number | undefined;
  const interpose = (child: ChildProcess): void => {
    const pipe = child.spawnargs?.includes(mark) && (child.stdio?.[FROM_BROWSER] as Readable | undefined);
    if (!pipe) return;
    pid = child.pid;
    (child.stdio as unknown[])[FROM_BROWSER] = pipeline(pipe, boundMessages(MAX_MESSAGE_BYTES), () => undefined);
  };
  // The channel tells of a child just before it is spawned.
  const onChild = (event: unknown): void =>
    queueMicrotask(() => interpose((event as { process: ChildProcess }).process));
  subscribe('child_process', onChild);
  try {
    const launched = await launch();
    return { launched, pid };
  } finally {
    unsubscribe('child_process', onChild);
  }
}

/** Passes whole messages on. Of a larger one, an answer becomes an error and an event is dropped. */
export function boundMessages(maxBytes: number): Transform {
  let pieces: Buffer[] = [];
  let size = 0;
  let [head, tail] = ['', ''];
  const keep = (piece: Buffer): void => {
    pieces.push(piece);
    if ((size += piece.length) <= maxBytes) return;
    head ||= Buffer.concat(pieces, Math.min(size, EDGE_BYTES)).toString('latin1');
    tail = (tail + Buffer.concat(pieces.slice(-2)).subarray(-EDGE_BYTES).toString('latin1')).slice(-EDGE_BYTES);
    pieces = [];
  };
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      const first = chunk.indexOf(END) + 1;
      const last = chunk.lastIndexOf(END) + 1;
      if (first > 0) {
        keep(chunk.subarray(0, first));
        for (const piece of size > maxBytes ? replacementOf(head, tail) : pieces) this.push(piece);
        [pieces, size, head, tail] = [[], 0, '', ''];
        // The messages within one chunk are small.
        if (last > first) this.push(chunk.subarray(first, last));
      }
      if (last < chunk.length) keep(chunk.subarray(last));
      done();
    },
  });
}

function replacementOf(head: string, tail: string): Buffer[] {
  const id = /^\{"id":(\d+)/.exec(head)?.[1];
  const sessionId = /"sessionId":"(\w+)"\}.$/s.exec(tail)?.[1];
  const answer = { id: Number(id), error: { code: -32000, message: MESSAGE_TOO_LARGE }, sessionId };
  return id === undefined ? [] : [Buffer.from(`${JSON.stringify(answer)}\0`)];
}
