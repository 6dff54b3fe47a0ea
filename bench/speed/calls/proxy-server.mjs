// The least that a server can do for a call: read the input, ask the site, parse, map and answer.
import { createServer } from 'node:http';
import { SCRIPTS } from '../support/shop-scripts.mjs';

const [, , shop, format] = process.argv;
const script = SCRIPTS[format];

const server = createServer((request, response) => {
  let body = '';
  request.on('data', (chunk) => (body += chunk));
  request.on('end', async () => {
    const result = await script(shop, JSON.parse(body).input);
    response.setHeader('content-type', 'application/json').end(JSON.stringify({ result }));
  });
});
server.listen(0, '127.0.0.1', () => process.send({ origin: `http://127.0.0.1:${server.address().port}` }));
process.on('disconnect', () => process.exit());
