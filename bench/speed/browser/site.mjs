// A site that only a browser can read: its script signs each search, with a key that it derives from the page.
import { createHash, randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { PARTS } from './parts.mjs';

const LATENCY_MS = 20;

const page = (salt) => `<!doctype html><title>Parts</title><link rel="icon" href="data:,">
<h1>Parts</h1>
<form data-salt="${salt}"><label>Part <input name="q"></label> <button>Search</button></form>
<table><thead><tr><th>Number<th>Name<th>Price</thead><tbody></tbody></table>
<script src="/app.js"></script>`;

const SCRIPT = `
const form = document.querySelector('form');
form.addEventListener('submit', async (event) => {
  event.preventDefault();
  const [q, salt] = [form.q.value, form.dataset.salt];
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(salt + q));
  const signature = btoa(String.fromCharCode(...new Uint8Array(digest)));
  const parts = await (await fetch('/parts?' + new URLSearchParams({ q, salt, signature }))).json();
  const body = document.querySelector('tbody');
  body.replaceChildren();
  for (const part of parts) {
    const row = body.insertRow();
    for (const value of Object.values(part)) row.insertCell().textContent = value;
  }
});`;

function answerTo({ pathname, searchParams }) {
  if (pathname === '/') return [200, 'text/html', page(randomUUID())];
  if (pathname === '/app.js') return [200, 'text/javascript', SCRIPT];
  const { q, salt, signature } = Object.fromEntries(searchParams);
  if (signature !== createHash('sha256').update(`${salt}${q}`).digest('base64')) return [403, 'text/plain', 'Unsigned'];
  const parts = PARTS.filter(({ name }) => name.includes(q.toLowerCase()));
  return [200, 'application/json', JSON.stringify(parts)];
}

const server = createServer(async (request, response) => {
  const [status, type, body] = answerTo(new URL(request.url, 'http://site'));
  await sleep(LATENCY_MS);
  response.writeHead(status, { 'content-type': `${type}; charset=utf-8` }).end(body);
});
server.listen(0, '127.0.0.1', () => process.send({ origin: `http://127.0.0.1:${server.address().port}` }));
process.on('disconnect', () => process.exit());
