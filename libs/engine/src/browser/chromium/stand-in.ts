import { generateKeyPairSync, sign, X509Certificate } from 'node:crypto';
import { createSecureContext, type SecureContext } from 'node:tls';

const TAG = { integer: 2, bits: 3, id: 6, text: 12, time: 23, sequence: 0x30, set: 0x31, version: 0xa0 };
const ECDSA_WITH_SHA256 = Buffer.from('2a8648ce3d040302', 'hex');
const COMMON_NAME = Buffer.from('550403', 'hex');

let standIn: SecureContext | undefined;

/** What the guard proxy shows the browser in place of a site's certificate. Nothing trusts it, and its key is never stored. */
export function standInCertificate(): SecureContext {
  return (standIn ??= createSecureContext(selfSigned()));
}

/** The least that RFC 5280 allows. Node reads certificates, but makes none. */
function selfSigned(): { key: string | Buffer; cert: string } {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const algorithm = der(TAG.sequence, der(TAG.id, ECDSA_WITH_SHA256));
  const commonName = der(TAG.sequence, der(TAG.id, COMMON_NAME), der(TAG.text, Buffer.from('toolDrop')));
  const name = der(TAG.sequence, der(TAG.set, commonName));
  const validity = ['200101000000Z', '491231000000Z'].map((time) => der(TAG.time, Buffer.from(time)));
  const body = der(
    TAG.sequence,
    der(TAG.version, der(TAG.integer, Buffer.of(2))),
    der(TAG.integer, Buffer.of(1)),
    algorithm,
    name,
    der(TAG.sequence, ...validity),
    name,
    publicKey.export({ type: 'spki', format: 'der' }),
  );
  const signature = der(TAG.bits, Buffer.of(0), sign('sha256', body, privateKey));
  const cert = new X509Certificate(der(TAG.sequence, body, algorithm, signature)).toString();
  return { key: privateKey.export({ type: 'pkcs8', format: 'pem' }), cert };
}

function der(tag: number, ...parts: Buffer[]): Buffer {
  const content = Buffer.concat(parts);
  const { length } = content;
  const size = length < 0x80 ? [length] : length < 0x100 ? [0x81, length] : [0x82, length >> 8, length & 0xff];
  return Buffer.concat([Buffer.of(tag, ...size), content]);
}
