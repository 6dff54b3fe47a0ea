import { Secret, TOTP, URI } from 'otpauth';
import { ToolError } from '#recipes';

const MIN_SECRET_BYTES = 5;

/** Reads a secret as sites show it: base 32 in groups and any case, or the `otpauth://` address of a QR code. */
export function parseTotp(secret: string): TOTP {
  const totp = read(secret.trim());
  if (totp && totp.secret.bytes.length >= MIN_SECRET_BYTES) return totp;
  throw new ToolError(
    'invalid_input',
    'totpSecret must be the set-up key of an authenticator app (letters and the digits 2 to 7) or its otpauth://totp/ address, not a code',
  );
}

function read(text: string): TOTP | undefined {
  try {
    const generator = /^otpauth:/i.test(text)
      ? URI.parse(text)
      : new TOTP({ secret: Secret.fromBase32(text.replace(/[\s-]/g, '')) });
    return generator instanceof TOTP ? generator : undefined;
  } catch {
    // The library's message quotes the secret.
    return undefined;
  }
}
