import { createPrivateKey, X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { TLSConfig } from '@temporalio/client';
import { z } from 'zod';

/** What the client's connection and the worker's are both made with. */
export interface TemporalConnection {
  address: string;
  tls: TLSConfig | false;
  apiKey?: string;
}

/** Gives the file's bytes, once `parse` has taken them. */
function pemFile(what: string, parse: (pem: Buffer) => unknown): z.ZodType<Buffer, string> {
  return z.string().transform((path, context) => {
    let pem: Buffer | undefined;
    try {
      pem = readFileSync(path);
      if (!pem.includes('-----BEGIN ')) throw new Error('Not PEM');
      parse(pem);
      return pem;
    } catch (error) {
      // Not the error's message, which would quote a key that was given in place of its file.
      const { code } = error as NodeJS.ErrnoException;
      context.addIssue(pem ? `must be a file with ${what} in PEM` : `must be a file that can be read (${code})`);
      return z.NEVER;
    }
  });
}

const certificateFile = pemFile('a certificate', (pem) => new X509Certificate(pem));

export const temporalVariables = {
  TOOLDROP_TEMPORAL_TLS: z
    .enum(['on', 'off'], 'must be "on" or "off"')
    .optional()
    .describe('By default TLS is on if an API key or another TLS setting is given.'),
  TOOLDROP_TEMPORAL_TLS_CA_FILE: certificateFile
    .optional()
    .describe("This PEM file has the authority of the server's certificate."),
  TOOLDROP_TEMPORAL_TLS_CERT_FILE: certificateFile.optional().describe('This PEM file has a client certificate.'),
  TOOLDROP_TEMPORAL_TLS_KEY_FILE: pemFile('an unencrypted private key', createPrivateKey)
    .optional()
    .describe("This PEM file has that certificate's key."),
  TOOLDROP_TEMPORAL_TLS_SERVER_NAME: z
    .string()
    .regex(/^[\w.-]+$/, 'must be a host name, without a port')
    .optional()
    .describe("The server's certificate has this name, if not that of its address."),
  TOOLDROP_TEMPORAL_API_KEY: z
    .string()
    .regex(/^[\x21-\x7e]+$/, 'must be visible ASCII without spaces')
    .optional()
    .describe('This is sent to Temporal as a bearer token.'),
};

type Variables = z.infer<z.ZodObject<typeof temporalVariables>>;

/** What is wrong with these variables as a whole. */
export function temporalConflictIn(variables: Variables): string | undefined {
  const { TOOLDROP_TEMPORAL_TLS_CERT_FILE: certificate, TOOLDROP_TEMPORAL_TLS_KEY_FILE: key } = variables;
  if (!certificate !== !key) {
    return 'TOOLDROP_TEMPORAL_TLS_CERT_FILE and TOOLDROP_TEMPORAL_TLS_KEY_FILE must be set together.';
  }
  if (certificate && key && !new X509Certificate(certificate).checkPrivateKey(createPrivateKey(key))) {
    return 'TOOLDROP_TEMPORAL_TLS_KEY_FILE must be the key of the certificate in TOOLDROP_TEMPORAL_TLS_CERT_FILE.';
  }
  if (variables.TOOLDROP_TEMPORAL_TLS === 'off' && hasTlsDetails(variables)) {
    return 'TOOLDROP_TEMPORAL_TLS must not be "off" while another TOOLDROP_TEMPORAL_TLS_… is set.';
  }
  return undefined;
}

/** A key is sent in the clear only if TLS is switched off by name. */
export function temporalConnectionOf(address: string, variables: Variables): TemporalConnection {
  const { TOOLDROP_TEMPORAL_TLS: choice, TOOLDROP_TEMPORAL_API_KEY: apiKey } = variables;
  const { TOOLDROP_TEMPORAL_TLS_CERT_FILE: crt, TOOLDROP_TEMPORAL_TLS_KEY_FILE: key } = variables;
  const usesTls = choice ? choice === 'on' : apiKey !== undefined || hasTlsDetails(variables);
  const tls = usesTls && {
    serverRootCACertificate: variables.TOOLDROP_TEMPORAL_TLS_CA_FILE,
    serverNameOverride: variables.TOOLDROP_TEMPORAL_TLS_SERVER_NAME,
    clientCertPair: crt && key && { crt, key },
  };
  return { address, tls, apiKey };
}

function hasTlsDetails(variables: Variables): boolean {
  return Boolean(
    variables.TOOLDROP_TEMPORAL_TLS_CA_FILE ??
    variables.TOOLDROP_TEMPORAL_TLS_CERT_FILE ??
    variables.TOOLDROP_TEMPORAL_TLS_SERVER_NAME,
  );
}
