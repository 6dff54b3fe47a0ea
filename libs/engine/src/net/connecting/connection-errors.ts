import { messageOf } from '#recipes';

const CAUSES = new Map([
  ['ECONNREFUSED', 'connection refused'],
  ['ECONNRESET', 'connection reset'],
  ['EPIPE', 'connection closed'],
  ['UND_ERR_SOCKET', 'connection closed'],
  ['UND_ERR_RES_CONTENT_LENGTH_MISMATCH', 'connection closed before the response ended'],
  ['ENOTFOUND', 'host name not found'],
  ['EAI_AGAIN', 'host name not found'],
  ['EHOSTUNREACH', 'host unreachable'],
  ['ENETUNREACH', 'network unreachable'],
  ['ETIMEDOUT', 'connection timed out'],
  ['UND_ERR_CONNECT_TIMEOUT', 'connection timed out'],
]);

const UNKNOWN_AUTHORITY = /^(UNABLE_TO_GET_ISSUER|SELF_SIGNED_CERT|DEPTH_ZERO_SELF_SIGNED)/;
const UNTRUSTED = 'its certificate is from an authority that is not trusted (TOOLDROP_CA_FILE adds one)';
/** Where nothing is known of a certificate's issuer, the two cannot be told apart. */
export const UNKNOWN_ISSUER =
  'it does not send its intermediate certificate, or its authority is not trusted (TOOLDROP_CA_FILE adds either)';

export function codeOf(error: unknown): string {
  return String((error as NodeJS.ErrnoException | undefined)?.code);
}

export function describeConnectionError(error: unknown): string {
  if (codeOf(error) === 'UNABLE_TO_VERIFY_LEAF_SIGNATURE') return UNKNOWN_ISSUER;
  if (UNKNOWN_AUTHORITY.test(codeOf(error))) return UNTRUSTED;
  return CAUSES.get(codeOf(error)) ?? messageOf(error).trim();
}
