// A site that answers each query after a fixed time. A message asks for the most requests that it has had at once.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

const [latencyMs, rowCount] = process.argv.slice(2).map(Number);
let [running, peak] = [0, 0];

const server = createServer(async (request, response) => {
  const query = new URL(request.url, 'http://site').searchParams.get('q');
  peak = Math.max(peak, ++running);
  await sleep(latencyMs);
  running--;
  const items = Array.from({ length: rowCount }, (_, at) => ({
    sku: `${query}-${at}`,
    name: `Part ${at} of ${query}`,
  }));
  response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ items }));
});
await once(server.listen(0, '127.0.0.1'), 'listening');

process.on('message', () => {
  process.send({ peak });
  peak = 0;
});
process.on('disconnect', () => process.exit());
process.send({ origin: `http://127.0.0.1:${server.address().port}` });
