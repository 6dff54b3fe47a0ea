import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Failure, messageOf } from '../failure.js';
import { liveRecords, tryLock } from '../processes/records.js';
import { endFamily } from '../processes/table.js';

type KeyName = 'operator' | 'vault' | 'postgres';

const LEFTOVER_GRACE_MS = 5000;

/** The folder that holds one installation's data, keys and logs. */
export class Home {
  constructor(readonly path: string) {}

  /** Where the running parts are recorded. */
  get records(): string {
    return join(this.path, 'run/parts');
  }

  get logs(): string {
    return join(this.path, 'logs');
  }

  /** Holds the API's address while it runs, for the command line. */
  get urlFile(): string {
    return join(this.path, 'run/url');
  }

  keyFile(name: KeyName): string {
    return join(this.path, 'keys', `${name}.key`);
  }

  /** Made at first use. */
  key(name: KeyName): string {
    const file = this.keyFile(name);
    if (!existsSync(file)) this.writeKeys(name, [newKey(name)]);
    const key = readFileSync(file, 'utf8').trim();
    if (!key) throw new Failure(`${file} is empty. Restore it from a backup.`);
    return key;
  }

  /** The first line of the vault's file encrypts, and every line decrypts. None is dropped: each may open a backup. */
  addVaultKey(): void {
    this.writeKeys('vault', [newKey('vault'), this.key('vault')]);
  }

  /** A private folder in the home, made if need be. */
  folder(name: string): string {
    const folder = join(this.path, name);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return folder;
  }

  /** Takes the home for this process alone. Returns the function that gives it back. */
  claim(): () => void {
    let lock;
    try {
      lock = tryLock(this.folder('run/lock'));
      this.folder('logs');
    } catch (error) {
      throw new Failure(`Cannot use ${this.path} as the home: ${messageOf(error)}. Check TOOLDROP_HOME.`);
    }
    if ('release' in lock) return () => lock.release();
    throw new Failure(
      `toolDrop is already running on ${this.path} (process ${lock.holder}). ` +
        'Stop it first, or set TOOLDROP_HOME and TOOLDROP_PORT to run a second one.',
    );
  }

  /** Ends the parts that a killed supervisor left running, and returns how many there were. */
  async endLeftovers(): Promise<number> {
    const leftovers = liveRecords(this.records);
    await Promise.all(leftovers.map((record) => endFamily(record, record.stopSignal, LEFTOVER_GRACE_MS)));
    return leftovers.length;
  }

  writeKeys(name: KeyName, keys: string[]): void {
    const file = this.keyFile(name);
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(`${file}.new`, `${keys.join('\n')}\n`, { mode: 0o600, flush: true });
    renameSync(`${file}.new`, file);
  }
}

function newKey(name: KeyName): string {
  return randomBytes(32).toString(name === 'vault' ? 'base64' : 'hex');
}
