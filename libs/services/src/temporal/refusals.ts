import { messageOf } from '#recipes';

// The client tells the cause by a gRPC status and OpenSSL's words, and the worker's connection by those of Rust's.
const REFUSALS: [sign: RegExp, reason: string][] = [
  [
    /UNAUTHENTICATED|PERMISSION_?DENIED|valid authentication credentials|does not have permission/i,
    'Temporal refuses these credentials. Check TOOLDROP_TEMPORAL_API_KEY and TOOLDROP_TEMPORAL_NAMESPACE.',
  ],
  [/Namespace \S+ is not found/, 'Temporal has no namespace of the name in TOOLDROP_TEMPORAL_NAMESPACE.'],
  [
    /alert ?(received)?\W*(certificate ?required|bad ?certificate|unknown ?ca)/i,
    'Temporal wants another client certificate. Check TOOLDROP_TEMPORAL_TLS_CERT_FILE.',
  ],
  [
    /InvalidCertificate|invalid peer certificate|self.signed certificate|unable to (verify|get).*certificate|certificate has expired|does not match certificate/i,
    "Temporal's certificate is not trusted. Check TOOLDROP_TEMPORAL_TLS_CA_FILE and TOOLDROP_TEMPORAL_TLS_SERVER_NAME.",
  ],
  [
    /wrong version number|InvalidContentType|packet length too long/i,
    'Temporal does not speak TLS at this address. Check TOOLDROP_TEMPORAL_ADDRESS and TOOLDROP_TEMPORAL_TLS.',
  ],
];

/** Which setting to check, if waiting will not mend the failure. It quotes nothing, so anyone may see it. */
export function temporalRefusalIn(error: unknown): string | undefined {
  const message = messageOf(error);
  const reason = REFUSALS.find(([sign]) => sign.test(message))?.[1];
  return reason ?? (error instanceof Error && error.cause ? temporalRefusalIn(error.cause) : undefined);
}
