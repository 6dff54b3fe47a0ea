// A site that serves as many megabytes as it is asked for. A message asks for the digest of the last file.
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { Readable } from 'node:stream';

const megabyte = randomBytes(1e6);
let hash;

const server = createServer((request, response) => {
  const count = Number(new URL(request.url, 'http://site').searchParams.get('megabytes'));
  hash = createHash('sha256');
  const pieces = Array.from({ length: count }, () => megabyte);
  for (const piece of pieces) hash.update(piece);
  response.writeHead(200, { 'content-disposition': 'attachment; filename="data.bin"', 'content-length': count * 1e6 });
  Readable.from(pieces).pipe(response);
});
await once(server.listen(0, '127.0.0.1'), 'listening');

process.on('message', () => process.send({ sha256: hash.digest('hex') }));
process.on('disconnect', () => process.exit());
process.send({ origin: `http://127.0.0.1:${server.address().port}` });
