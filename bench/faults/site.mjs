// A site whose list keeps changing, which counts the writes that it gets, and which receives a watch's events.
import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

/** A write is stored at once and answered this much later, so that a fault can fall in between. */
const WRITE_ANSWER_MS = 250;

/** Each version adds a row and changes one, and every fourth deletes one. */
export function itemsAt(version) {
  const first = 1 + Math.floor(version / 4);
  const ids = Array.from({ length: 20 + version - first }, (_, index) => first + index);
  return [{ id: 0, price: version }, ...ids.map((id) => ({ id, price: 10 * id }))];
}

/** Emits `write` with a message's text, and `event` with a webhook's body and headers. */
export async function startSite() {
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return;
    const answer = (status, json) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(json));
    if (request.url === '/items') return answer(200, { items: itemsAt(site.version) });
    if (request.url === '/hook') {
      site.emit('event', body, request.headers);
      return answer(200, {});
    }
    if (request.url !== '/messages' || request.method !== 'POST') return answer(404, {});
    const message = JSON.parse(body).text;
    site.writes.set(message, (site.writes.get(message) ?? 0) + 1);
    site.emit('write', message);
    await sleep(WRITE_ANSWER_MS);
    answer(201, { text: message });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const site = Object.assign(new EventEmitter(), {
    origin: `http://127.0.0.1:${server.address().port}`,
    version: 0,
    /** How often each message has arrived. */
    writes: new Map(),
    close: () => server.close().closeAllConnections(),
  });
  return site;
}
