// The site and the webhook's receiver that the stored homes know. Its port is part of what they hold encrypted.
/* global URLSearchParams */
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

export const ORIGIN = 'http://127.0.0.1:24751';
export const ACCOUNT = { username: 'pilot', password: 'slack-water-at-noon' };
export const TOKEN = 'harbour-masters-own-token';

const FORM = `<h1>Sign in</h1><form method=post><label>User name <input name=username></label>
  <label>Password <input name=password type=password></label><button>Sign in</button></form>`;

export async function startSite() {
  const site = {
    sailings: [
      { vessel: 'Petrel', left: '06:10', docked: '08:45' },
      { vessel: 'Fulmar', left: '07:30', docked: '09:05' },
      { vessel: 'Gannet', left: '09:50', docked: '12:20' },
      { vessel: 'Skua', left: '11:15', docked: '13:40' },
    ],
    session: 'first-session-of-the-pilot',
    signIns: 0,
    deliveries: [],
    close: () => void server.close().closeAllConnections(),
  };

  const server = createServer(async (request, response) => {
    const { method, headers, url } = request;
    const body = await text(request);
    const show = (html) =>
      response.writeHead(200, { 'content-type': 'text/html' }).end(`<!doctype html><title>Harbour</title>${html}`);
    const redirect = (location, more) => response.writeHead(303, { location, ...more }).end();

    if (url === '/hook') {
      site.deliveries.push({ headers, body });
      return response.writeHead(204).end();
    }
    if (url === '/sign-in') {
      if (method !== 'POST' || body !== String(new URLSearchParams(ACCOUNT))) return show(FORM);
      site.signIns++;
      return redirect('/sailings', { 'set-cookie': `session=${site.session}; HttpOnly` });
    }
    if (url !== '/sailings') return response.writeHead(404).end();
    const isKnown = headers.cookie === `session=${site.session}` || headers.authorization === `Bearer ${TOKEN}`;
    if (!isKnown) return redirect('/sign-in');
    const rows = site.sailings.map(({ vessel, left, docked }) => `<tr><td>${vessel}<td>${left}<td>${docked}`);
    show(`<h1>Sailings</h1><table><thead><tr><th>Vessel<th>Time out<th>Time in<tbody>${rows.join('')}</table>`);
  });
  await once(server.listen(Number(new URL(ORIGIN).port), '127.0.0.1'), 'listening');
  return site;
}
