import { randomUUID } from 'node:crypto';
import { redirect, Reply, startSite, type Visit } from '../../runtime/testing/site.js';

export const ACCOUNT = { username: 'ines', password: 'a-long-word' };

const cookieOf = ({ headers }: Visit, name: string) =>
  new RegExp(`\\b${name}=([\\w-]+)`).exec(headers.cookie ?? '')?.[1];

/** A provider that asks for the name, the password and consent, and then sends the browser to `back` with a code. */
export async function startProvider({ resendsPassword = false } = {}) {
  const [sessions, codes] = [new Set<unknown>(), new Set<unknown>()];
  const form = (controls: string, problem = '') =>
    `<title>Sign in</title><p role="alert">${problem}</p><form method="post">${controls}</form>`;
  const password = '<input type="password" name="word"><button>Sign in</button>';
  const consent = form(
    'Share your name? <button name="no">Deny</button><button name="yes" class="login-button">Allow</button>',
  );
  const site = await startSite({
    '/authorize': (visit) => {
      const fields = new URLSearchParams(visit.body);
      if (sessions.has(cookieOf(visit, 'known'))) {
        if (!fields.has('yes')) return consent;
        const code = randomUUID();
        codes.add(code);
        return redirect(`${visit.query.back}?code=${code}`, 303);
      }
      if (fields.has('user')) return form(password);
      if (!fields.has('word')) return form('<input name="user" autocomplete="username"><button>Next</button>');
      if (fields.get('word') !== ACCOUNT.password) return form(password, 'Try again');
      if (resendsPassword) return redirect(visit.query.back!, 307);
      const token = randomUUID();
      sessions.add(token);
      return new Reply(200, consent, { 'content-type': 'text/html', 'set-cookie': `known=${token}; Path=/authorize` });
    },
  });
  const passwordsSeen = () => site.visits.filter(({ body }) => body.includes('word=')).length;
  return { ...site, sessions, codes, passwordsSeen };
}

export type Provider = Awaited<ReturnType<typeof startProvider>>;

/** `/` and `/api/notes` send strangers to the first provider. `/login` has `more` and a button for each. */
export async function startApp(providers: Provider[], more = '') {
  const sessions = new Set<unknown>();
  const addressOf = ({ origin }: Provider) => `${origin}/authorize?back=${site.origin}/back`;
  const guarded = (content: unknown) => (visit: Visit) =>
    sessions.has(cookieOf(visit, 'sid')) ? content : redirect(addressOf(providers[0]!));
  const site = await startSite({
    '/': guarded('<a href="/out">Sign out</a>'),
    '/api/notes': guarded([{ id: '1', title: 'Oars' }]),
    '/login': (): string =>
      more + providers.map((each, n) => `<a href="${addressOf(each)}">Continue with Number ${n}</a>`).join(' '),
    '/back': ({ query }) => {
      if (!providers.some(({ codes }) => codes.delete(query.code))) return new Reply(400, 'No such code');
      const token = randomUUID();
      sessions.add(token);
      return new Reply(303, '', { location: '/', 'set-cookie': `sid=${token}; HttpOnly` });
    },
  });
  return { ...site, sessions };
}
