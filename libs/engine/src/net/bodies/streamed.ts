import { ToolError } from '#recipes';
import { codingsIn, decompressed, readBody } from './body.js';
import type { receive } from './receive.js';

export interface Streamed {
  url: URL;
  headers: Record<string, string | undefined>;
  /** With its compression undone. */
  bytes: AsyncIterable<Buffer>;
  /** Only the closing of the connection marks its end, so a break would look the same. */
  isOpenEnded: boolean;
}

/** A server may compress though it was asked not to. One that calls a `.gz` file compressed means the file itself. */
function decoded(body: AsyncIterable<Buffer>, headers: Streamed['headers'], url: URL): AsyncIterable<Buffer> {
  const isArchive = /\.t?gz("|;|$)/i.test(headers['content-disposition'] ?? url.pathname);
  const codings = codingsIn(headers['content-encoding']).filter((coding) => !isArchive || !coding.endsWith('gzip'));
  // The reader's limit bounds only the last of several.
  if (codings.length > 1) throw new ToolError('recipe_failed', 'the file comes compressed several times, unasked');
  return codings[0] ? decompressed(body, codings[0]) : body;
}

/** Hands an answer of status 200 to `take` as it arrives, and collects any other. What `take` gives is the body. */
export function streamingTo(take: (answer: Streamed) => Promise<Buffer>): typeof receive {
  return async (dispatcher, request, signal, maxBytes) => {
    const sent = { ...(request.headers as Record<string, string>), 'accept-encoding': 'identity' };
    const { statusCode: status, headers: all, body } = await dispatcher.request({ ...request, headers: sent, signal });
    // Leaving a body unread is an error of its stream.
    body.on('error', () => undefined);
    try {
      if (status !== 200) return { status, headers: all, bytes: await readBody(body, maxBytes) };
      const headers = Object.fromEntries(Object.entries(all).map(([name, value]) => [name, [value].flat()[0]]));
      const url = new URL(String(request.origin) + request.path);
      const bytes = decoded(body, headers, url);
      const isOpenEnded = bytes === body && !headers['content-length'] && !headers['transfer-encoding'];
      return {
        status,
        headers: { ...all, 'content-encoding': '' },
        bytes: await take({ url, headers, bytes, isOpenEnded }),
      };
    } finally {
      body.destroy();
    }
  };
}
