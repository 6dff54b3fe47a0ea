import { createCipheriv, createDecipheriv, createHmac, randomBytes } from 'node:crypto';
import { promisify } from 'node:util';
import { constants, gunzip, gzip } from 'node:zlib';
import { ServiceError } from './errors.js';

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
  private readonly keysByHeader: Map<string, Buffer>;

  /** What `retiredKeys` sealed can still be opened. */
  constructor(
    private readonly key: Buffer,
    retiredKeys: Buffer[] = [],
  ) {
    this.keysByHeader = new Map([key, ...retiredKeys].map((each) => [headerOf(each).toString('hex'), each]));
  }

  /** `place` names where the envelope is kept, so that one copied to another row or column does not open. */
  async seal(value: unknown, place: string): Promise<Buffer> {
    const plain = await compress(JSON.stringify(value), { level: constants.Z_BEST_SPEED });
    const nonce = randomBytes(NONCE_END - KEY_ID_END);
    const cipher = createCipheriv(ALGORITHM, this.key, nonce).setAAD(Buffer.from(place));
    const ciphertext = Buffer.concat([cipher.update(plain), cipher.final()]);
    return Buffer.concat([headerOf(this.key), nonce, cipher.getAuthTag(), ciphertext]);
  }

  async open<T>(envelope: Buffer, place: string): Promise<T> {
    const key = this.keysByHeader.get(envelope.toString('hex', 0, KEY_ID_END));
    if (!key) throw new ServiceError('service_unavailable', `${place} was encrypted with another TOOLDROP_VAULT_KEY.`);

    const nonce = envelope.subarray(KEY_ID_END, NONCE_END);
    const decipher = createDecipheriv(ALGORITHM, key, nonce, { authTagLength: TAG_END - NONCE_END })
      .setAAD(Buffer.from(place))
      .setAuthTag(envelope.subarray(NONCE_END, TAG_END));
    const plain = Buffer.concat([decipher.update(envelope.subarray(TAG_END)), decipher.final()]);
    return JSON.parse((await expand(plain)).toString()) as T;
  }
}

function headerOf(key: Buffer): Buffer {
  const keyId = createHmac('sha256', key).update('key id').digest();
  return Buffer.concat([Buffer.of(FORMAT), keyId], KEY_ID_END);
}
