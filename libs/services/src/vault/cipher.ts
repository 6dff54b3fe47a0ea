import { createCipheriv, createDecipheriv, createHmac, randomBytes } from 'node:crypto';
import { promisify } from 'node:util';
import { constants, gunzip, gzip } from 'node:zlib';
import type { VaultKeys } from '../config/config.js';
import { ServiceError } from '../errors.js';

const ALGORITHM = 'aes-256-gcm';
const FORMAT = 1;

// An envelope is: format, key id, nonce, tag, ciphertext.
const KEY_ID_END = 1 + 8;
const NONCE_END = KEY_ID_END + 12;
const TAG_END = NONCE_END + 16;

const compress = promisify(gzip);
const expand = promisify(gunzip);

/** Compresses and encrypts JSON values for storage. */
export class Cipher {
  /** `keys` is asked at each use, so a new key holds at once. The first encrypts; the others still decrypt. */
  constructor(private readonly keys: () => VaultKeys) {}

  /** `place` names where the envelope is kept, so that one copied to another row or column does not open. */
  async seal(value: unknown, place: string): Promise<Buffer> {
    return this.encrypt(await compress(JSON.stringify(value), { level: constants.Z_BEST_SPEED }), place);
  }

  async open<T>(envelope: Buffer, place: string): Promise<T> {
    const plain = this.decrypt(envelope, place);
    if (!plain)
      throw new ServiceError('service_unavailable', `${place} was encrypted with another TOOLDROP_VAULT_KEY.`);
    return JSON.parse((await expand(plain)).toString()) as T;
  }

  /** The same value under the newest key, unless its own key is unknown. */
  reseal(envelope: Buffer, place: string): Buffer | undefined {
    const plain = this.decrypt(envelope, place);
    return plain && this.encrypt(plain, place);
  }

  /** How every envelope under the newest key begins. */
  header(): Buffer {
    return headerOf(this.keys()[0]);
  }

  hasKeyOf(envelope: Buffer): boolean {
    return this.keyOf(envelope) !== undefined;
  }

  private keyOf(envelope: Buffer): Buffer | undefined {
    return this.keys().find((each) => headerOf(each).equals(envelope.subarray(0, KEY_ID_END)));
  }

  private encrypt(plain: Buffer, place: string): Buffer {
    const [key] = this.keys();
    const nonce = randomBytes(NONCE_END - KEY_ID_END);
    const cipher = createCipheriv(ALGORITHM, key, nonce).setAAD(Buffer.from(place));
    const ciphertext = Buffer.concat([cipher.update(plain), cipher.final()]);
    return Buffer.concat([headerOf(key), nonce, cipher.getAuthTag(), ciphertext]);
  }

  private decrypt(envelope: Buffer, place: string): Buffer | undefined {
    const key = this.keyOf(envelope);
    if (!key) return undefined;
    const nonce = envelope.subarray(KEY_ID_END, NONCE_END);
    const decipher = createDecipheriv(ALGORITHM, key, nonce, { authTagLength: TAG_END - NONCE_END })
      .setAAD(Buffer.from(place))
      .setAuthTag(envelope.subarray(NONCE_END, TAG_END));
    return Buffer.concat([decipher.update(envelope.subarray(TAG_END)), decipher.final()]);
  }
}

function headerOf(key: Buffer): Buffer {
  const keyId = createHmac('sha256', key).update('key id').digest();
  return Buffer.concat([Buffer.of(FORMAT), keyId], KEY_ID_END);
}
