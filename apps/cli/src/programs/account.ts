import { execFileSync } from 'node:child_process';
import { Failure } from '../failure.js';
import { isRoot } from '../settings.js';

export interface Account {
  uid: number;
  gid: number;
}

/** Postgres refuses to run as root. Anyone else runs it as themselves, and gets `undefined`. */
export function postgresAccount(): Account | undefined {
  if (!isRoot) return undefined;
  const account = process.platform === 'linux' ? (lookUp('postgres') ?? lookUp('nobody')) : undefined;
  if (account) return account;
  throw new Failure('Postgres refuses to run as root. Start toolDrop as another user, or set TOOLDROP_DATABASE_URL.');
}

function lookUp(user: string): Account | undefined {
  const id = (flag: string): number => Number(execFileSync('id', [flag, user], { encoding: 'utf8', stdio: 'pipe' }));
  try {
    return { uid: id('-u'), gid: id('-g') };
  } catch {
    return undefined;
  }
}
