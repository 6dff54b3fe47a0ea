// Serves /LAYOUT/rows/N and /LAYOUT/pages/N, apart from the process that is measured. Each answer is made only once.
import { Buffer } from 'node:buffer';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { bodyOf, itemsOf, PAGE_SIZE, typeOf } from './pages.mjs';

const ADDRESS = /^\/(json|table|cards|labels)\/(rows|pages)\/(\d+)(?:\?(.*))?$/;
const answers = new Map();

function answerTo([, layout, unit, size, search]) {
  const parameters = new globalThis.URLSearchParams(search);
  const category = parameters.get('query');
  if (unit === 'rows') return bodyOf(layout, itemsOf(category, Number(size)));
  const page = Number(parameters.get('page') ?? 1);
  const next = page < size ? `?query=${category}&page=${page + 1}` : undefined;
  return bodyOf(layout, itemsOf(category, page <= size ? PAGE_SIZE : 0, (page - 1) * PAGE_SIZE), next);
}

const server = createServer(({ url }, response) => {
  const match = ADDRESS.exec(url);
  if (!match) return response.writeHead(404).end();
  if (!answers.has(url)) answers.set(url, Buffer.from(answerTo(match)));
  response.writeHead(200, { 'content-type': typeOf(match[1]) }).end(answers.get(url));
});
server.keepAliveTimeout = 0;
await once(server.listen(0, '127.0.0.1'), 'listening');
process.on('disconnect', () => process.exit());
process.send({ origin: `http://127.0.0.1:${server.address().port}` });
