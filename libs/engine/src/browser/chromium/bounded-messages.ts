/** Leaves room for the largest response in base 64. */
export const MAX_MESSAGE_BYTES = 40_000_000;
export const MESSAGE_TOO_LARGE = `the browser's answer is larger than the limit of ${MAX_MESSAGE_BYTES / 1e6} MB`;
const END = 0;
const EDGE_BYTES = 200;

/**
 * Takes what Chromium writes to its DevTools pipe, and gives each message to `deliver`. Of one that is larger than
 * `maxBytes`, an answer becomes an error and an event is dropped: a page's huge response or log line would end this process.
 */
export function messageReader(maxBytes: number, deliver: (json: string) => void): (chunk: Buffer) => void {
  let pieces: Buffer[] = [];
  let size = 0;
  let [head, tail] = ['', ''];
  const keep = (piece: Buffer): void => {
    pieces.push(piece);
    if ((size += piece.length) <= maxBytes) return;
    head ||= Buffer.concat(pieces, Math.min(size, EDGE_BYTES)).toString('latin1');
    tail = (tail + Buffer.concat(pieces).subarray(-EDGE_BYTES).toString('latin1')).slice(-EDGE_BYTES);
    pieces = [];
  };
  return (chunk) => {
    let start = 0;
    for (let end; (end = chunk.indexOf(END, start)) >= 0; start = end + 1) {
      keep(chunk.subarray(start, end));
      const json = size > maxBytes ? refusalOf(head, tail) : Buffer.concat(pieces).toString();
      [pieces, size, head, tail] = [[], 0, '', ''];
      if (json) deliver(json);
    }
    keep(chunk.subarray(start));
  };
}

function refusalOf(head: string, tail: string): string | undefined {
  const id = /^\{"id":(\d+)/.exec(head)?.[1];
  const sessionId = /"sessionId":"(\w+)"\}$/.exec(tail)?.[1];
  return id && JSON.stringify({ id: Number(id), error: { code: -32000, message: MESSAGE_TOO_LARGE }, sessionId });
}
