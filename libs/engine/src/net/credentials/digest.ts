import { createHash, randomBytes } from 'node:crypto';
import type { DigestLogin } from '../types.js';

type Challenge = Partial<Record<string, string>>;

interface Asked {
  method: string;
  url: URL;
}

/** The strongest first. */
const HASHES = new Map([
  ['SHA-512-256', 'sha512-256'],
  ['SHA-256', 'sha256'],
  ['MD5', 'md5'],
]);
const SCHEME_OR_PARAMETER = /([\w!#$%&'*+.^`|~-]+)(?:\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?/g;

/** The ways to sign in that a `WWW-Authenticate` header offers. Names and `scheme` are in lower case. */
export function challengesIn(header = ''): Challenge[] {
  const found: Challenge[] = [];
  for (const [, name = '', quoted, plain] of header.slice(0, 8000).matchAll(SCHEME_OR_PARAMETER)) {
    const [value, last] = [quoted?.replace(/\\(.)/g, '$1') ?? plain, found.at(-1)];
    if (value === undefined) found.push({ scheme: name.toLowerCase() });
    else if (last) last[name.toLowerCase()] ??= value;
  }
  return found;
}

function algorithmOf({ algorithm = 'MD5' }: Challenge): string {
  return algorithm.toUpperCase().replace(/-SESS$/, '');
}

export function digestChallengeIn(header: string | undefined): Challenge | undefined {
  const usable = challengesIn(header).filter(
    ({ scheme, nonce, qop = 'auth' }) => scheme === 'digest' && nonce && qop.split(/\s*,\s*/).includes('auth'),
  );
  return [...HASHES.keys()].flatMap((name) => usable.filter((each) => algorithmOf(each) === name))[0];
}

/** The `Authorization` header of RFC 7616, for the `count`th request under a challenge. */
export function digestAnswer(
  challenge: Challenge,
  { username, password }: DigestLogin,
  { method, url }: Asked,
  count: number,
  cnonce = randomBytes(16).toString('hex'),
): string {
  const { realm = '', nonce = '', qop, opaque, algorithm } = challenge;
  const hash = (...parts: string[]): string =>
    createHash(HASHES.get(algorithmOf(challenge))!)
      .update(parts.join(':'), 'latin1')
      .digest('hex');
  // A header's text stands for its bytes, so the user's is made to as well.
  const [name = '', word = ''] = [username, password].map((text) => Buffer.from(text).toString('latin1'));
  const [uri, nc] = [url.pathname + url.search, count.toString(16).padStart(8, '0')];
  const secret = hash(name, realm, word);
  const key = /-sess$/i.test(algorithm ?? '') ? hash(secret, nonce, cnonce) : secret;
  const response = hash(key, nonce, ...(qop ? [nc, cnonce, 'auth'] : []), hash(method, uri));
  const quoted = Object.entries({ username: name, realm, nonce, uri, response, opaque, cnonce: qop && cnonce }).flatMap(
    ([field, value]) => (value === undefined ? [] : `${field}="${value.replace(/["\\]/g, '\\$&')}"`),
  );
  const plain = [...(algorithm ? [`algorithm=${algorithm}`] : []), ...(qop ? ['qop=auth', `nc=${nc}`] : [])];
  return `Digest ${[...quoted, ...plain].join(', ')}`;
}

/** The latest challenge is answered ahead, so that a request is seldom sent twice. */
const latest = new WeakMap<DigestLogin, { challenge: Challenge; count: number }>();

/** Sends a request with Digest authentication. A 401 has left it undone, so a write is sent again too. */
export async function withDigest<Answer extends { status: number; headers: Record<string, unknown> }>(
  login: DigestLogin,
  asked: Asked,
  send: (authorization?: string) => Promise<Answer>,
): Promise<Answer> {
  const known = latest.get(login);
  const answer = await send(known && digestAnswer(known.challenge, login, asked, ++known.count));
  const challenge = answer.status === 401 && digestChallengeIn(String(answer.headers['www-authenticate']));
  if (!challenge) return answer;
  const second = await send(digestAnswer(challenge, login, asked, 1));
  latest.set(login, { challenge, count: 1 });
  return second;
}
