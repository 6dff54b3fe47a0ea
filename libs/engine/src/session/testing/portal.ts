import { randomBytes, randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { TOTP } from 'otpauth';
import type { ToolFile } from '#recipes';

export interface PortalOptions {
  /** `dialog` signs in by script and keeps its token in local storage. */
  form?: 'one-page' | 'two-pages' | 'dialog';
  code?: TOTP | 'mailed';
  hasCaptcha?: boolean;
}

export type Portal = Awaited<ReturnType<typeof startPortal>>;

const NAME = '<label>Account <input name="user"></label>';
const PASSWORD =
  '<label>Secret word <input name="word" type="password"></label><label><input type="checkbox" name="stay"> Keep me signed in</label>';
const DISTRACTIONS = `<form action="/search"><input name="q" aria-label="Search"><button>Search</button></form>
  <form method="post" action="/newsletter"><input type="email" name="email"><button>Continue</button> Our newsletter</form>`;
const DIALOG = `<button title="Log in" onclick="setTimeout(() => box.hidden = false, 600)"><svg width="16" height="16"></svg></button>
  <div id="box" hidden><input id="user"><input id="word" type="password"><p role="alert" id="problem"></p>
    <button onclick="box.hidden = true">Cancel</button><button onclick="enter()">Log in</button></div>
  <script>async function enter() {
    const answer = await fetch('/token', { method: 'POST', body: new URLSearchParams({ user: user.value, word: word.value }) });
    if (!answer.ok) return (problem.textContent = 'That did not work');
    localStorage.token = await answer.text();
    box.hidden = true;
  }</script>`;
const DIGITS = `${'<input name="digit" maxlength="1">'.repeat(6)}
  <script>document.forms[0].digit[5].oninput = () => document.forms[0].submit()</script>`;

export function notesOf(user: string) {
  return ['Oiled the hinges', 'Counted the oars', 'Mended a net'].map((title, index) => ({
    id: `${user}-${index + 1}`,
    title: `${title} for ${user}`,
  }));
}

/** A small site behind a sign-in, on loopback, that shows each user their own notes. */
export async function startPortal({ form = 'one-page', code, hasCaptcha }: PortalOptions = {}) {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const portal = {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    passwords: new Map([
      ['ines', 'tide & "timber" 41é'],
      ['otto', 'nine-lanterns-low'],
    ]),
    /** User names by token. Clearing it signs everyone out. */
    sessions: new Map<string, string>(),
    /** Each form that arrived with a password. */
    attempts: [] as Record<string, string>[],
    posts: [] as string[],
    mailedCodes: [] as string[],
    usedCodes: new Set<string>(),
    isDown: false,
    login: (username = 'ines') => ({ url: `${portal.origin}/`, username, password: portal.passwords.get(username)! }),
    issueToken(user: string) {
      const token = randomBytes(20).toString('hex');
      portal.sessions.set(token, user);
      return token;
    },
    close: () => void server.close().closeAllConnections(),
  };
  const halfSignedIn = new Map<string, string>();

  server.on('request', async (request, response) => {
    const fields = new URLSearchParams(await text(request));
    const route = `${request.method} ${request.url!.split('?')[0]}`;
    if (request.method === 'POST') portal.posts.push(route);
    const cookie = (name: string) => new RegExp(`${name}=(\\w+)`).exec(request.headers.cookie ?? '')?.[1] ?? '';
    const user = portal.sessions.get(request.headers.authorization?.slice('Bearer '.length) ?? cookie('session'));
    const page = (body: string, status = 200) =>
      response.writeHead(status, { 'content-type': 'text/html; charset=utf-8' }).end(`<!doctype html>${body}`);
    const go = (location: string) => response.writeHead(303, { location }).end();
    const formPage = (action: string, controls: string, problem = '') =>
      page(`<title>Sign in</title><p role="alert">${problem}</p><form method="post" action="${action}">${controls}
        ${hasCaptcha ? '<div class="g-recaptcha" data-sitekey="key"></div>' : ''}<button>Next</button></form>`);
    const codePage = (problem = '') =>
      code === 'mailed'
        ? formPage('/code', 'We sent a code to your inbox. <input name="digit" aria-label="Code">', problem)
        : formPage('/code', `Open your authenticator app. ${DIGITS}`, problem);
    const enter = (name: string) => {
      response.setHeader('set-cookie', `session=${portal.issueToken(name)}; Path=/; HttpOnly`);
      go('/notes');
    };
    const name = fields.get('user') ?? '';
    const isRight = fields.has('word') && portal.passwords.get(name) === fields.get('word');
    if (fields.has('word')) portal.attempts.push(Object.fromEntries(fields));

    if (portal.isDown) return page('Closed', 503);
    switch (route) {
      case 'GET /':
        return page(DISTRACTIONS + (form === 'dialog' ? DIALOG : '<a href="/enter">Sign in</a>'));
      case 'GET /enter':
        return form === 'two-pages' ? formPage('/name', NAME) : formPage('/enter', NAME + PASSWORD);
      case 'POST /name':
        return formPage('/enter', `<input type="hidden" name="user" value="${name}">${PASSWORD}`);
      case 'POST /token':
        return isRight ? page(portal.issueToken(name)) : page('', 401);
      case 'POST /enter': {
        // A new cookie alone must not pass for success.
        const step = randomBytes(8).toString('hex');
        response.setHeader('set-cookie', `step=${step}; Path=/`);
        if (!isRight) return formPage('/enter', NAME + PASSWORD, `${fields.get('word')} is not right`);
        if (!code) return enter(name);
        halfSignedIn.set(step, name);
        if (code === 'mailed') portal.mailedCodes.push(String(randomInt(1e9, 1e10)));
        return codePage();
      }
      case 'POST /code': {
        const token = fields.getAll('digit').join('');
        const fits =
          code === 'mailed' ? token === portal.mailedCodes.at(-1) : code?.validate({ token, window: 5 }) !== null;
        if (!fits || portal.usedCodes.has(token)) return codePage('That code is not valid');
        portal.usedCodes.add(token);
        return enter(halfSignedIn.get(cookie('step'))!);
      }
      case 'GET /notes': {
        if (!user) return go('/enter');
        const rows = notesOf(user).map(({ id, title }) => `<tr><td>${id}</td><td>${title}</td></tr>`);
        return page(`<title>Notes</title><a href="/leave">Sign out</a><h1>Notes</h1>
          <table><thead><tr><th>Id</th><th>Title</th></tr></thead><tbody>${rows.join('')}</tbody></table>`);
      }
      case 'GET /api/notes':
        response.writeHead(user ? 200 : 401, { 'content-type': 'application/json' });
        return response.end(JSON.stringify(user ? notesOf(user) : {}));
      default:
        return page('Not found', 404);
    }
  });
  return portal;
}

/** A tool for the portal that needs no build. */
export function notesToolFile(origin: string, name: string): ToolFile {
  const properties = { id: { type: 'string' }, title: { type: 'string' } };
  return {
    format: 1,
    droplet: 'portal',
    name,
    tool: {
      title: 'List notes',
      summary: 'Lists my notes.',
      authority: 'read',
      site: origin,
      origins: [origin],
      inputSchema: { type: 'object', properties: {}, additionalProperties: false },
      outputSchema: { type: 'array', items: { type: 'object', properties, required: ['id', 'title'] } },
      recipe: {
        strategy: 'http_replay',
        steps: [
          { op: 'http', url: '{{site}}/api/notes' },
          { op: 'map', path: '$[*]', fields: { id: '$.id', title: '$.title' } },
        ],
      },
      examples: [{}],
    },
  };
}
