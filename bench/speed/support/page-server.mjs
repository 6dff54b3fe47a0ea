import { Buffer } from 'node:buffer';
import { once } from 'node:events';
import { createServer } from 'node:http';

/**
 * Serves a benchmark's pages, as the child of `startServer`. `answerTo` gives a type and a body, or nothing for 404, and
 * is asked once for each address. It also gets the parent's latest message.
 */
export async function servePages(answerTo) {
  const answers = new Map();
  let message;
  const server = createServer(({ url }, response) => {
    if (!answers.has(url)) {
      const answer = answerTo(new globalThis.URL(url, 'http://site'), message);
      answers.set(url, answer && { type: answer.type, bytes: Buffer.from(answer.body) });
    }
    const answer = answers.get(url);
    if (answer) response.writeHead(200, { 'content-type': answer.type }).end(answer.bytes);
    else response.writeHead(404).end();
  });
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  process.on('disconnect', () => process.exit());
  process.on('message', (latest) => {
    message = latest;
    answers.clear();
    process.send({});
  });
  process.send({ origin: `http://127.0.0.1:${server.address().port}` });
}
