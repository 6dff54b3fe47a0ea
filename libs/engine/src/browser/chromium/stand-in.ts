import { KeyObject } from 'node:crypto';
import { createSecureContext, type SecureContext } from 'node:tls';

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };

let standIn: Promise<SecureContext> | undefined;

/** What the guard proxy shows the browser in place of a site's certificate. Nothing trusts it, and its key is never stored. */
export function standInCertificate(): Promise<SecureContext> {
  return (standIn ??= selfSigned());
}

/** Only an installation with a private authority ever loads the library, which needs `reflect-metadata` first. */
async function selfSigned(): Promise<SecureContext> {
  await import('reflect-metadata');
  const { X509CertificateGenerator } = await import('@peculiar/x509');
  const keys = await crypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
  const made = await X509CertificateGenerator.createSelfSigned({
    name: 'CN=toolDrop',
    keys,
    signingAlgorithm: ALGORITHM,
  });
  const key = KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' });
  return createSecureContext({ key, cert: made.toString('pem') });
}
