import { z } from 'zod';
import { bare, isLoopbackHost } from '#engine/net/connecting/address-guard';

const EXAMPLE = 'must be like smtp://user:password@host:587 or smtps://host, with the password percent-encoded';

export interface MailServer {
  host: string;
  port: number;
  /** From the start, by STARTTLS, or not at all. */
  tls: 'implicit' | 'required' | 'off';
  auth?: { user: string; pass: string };
}

export interface MailSettings extends MailServer {
  from: string;
}

export const mailVariables = {
  TOOLDROP_SMTP_URL: z
    .string()
    .refine((text) => serverOf(text), EXAMPLE)
    .transform((text) => serverOf(text)!)
    .optional()
    .describe(
      'Mail goes through this `smtp://user:password@host:587`, or `smtps://…` for TLS from the start. Percent-encode the password.',
    ),
  TOOLDROP_MAIL_FROM: z
    .string()
    .regex(z.regexes.html5Email, 'must be an address such as tooldrop@example.com')
    .optional()
    .describe('Mail is sent from this address.'),
};

type Variables = z.infer<z.ZodObject<typeof mailVariables>>;

export function mailConflictIn({ TOOLDROP_SMTP_URL: server, TOOLDROP_MAIL_FROM: from }: Variables): string | undefined {
  return server && !from
    ? 'TOOLDROP_SMTP_URL needs TOOLDROP_MAIL_FROM, the address that mail is sent from.'
    : undefined;
}

export function mailSettingsOf(variables: Variables): MailSettings | undefined {
  const { TOOLDROP_SMTP_URL: server, TOOLDROP_MAIL_FROM: from } = variables;
  return server && from ? { ...server, from } : undefined;
}

function serverOf(text: string): MailServer | undefined {
  try {
    const { protocol, hostname, port, username, password, pathname, search, hash } = new URL(text);
    const isImplicit = protocol === 'smtps:';
    const isPlain = protocol === 'smtp:' && search === '?tls=off';
    if (!(isImplicit || protocol === 'smtp:') || !hostname || pathname.length > 1 || hash) return undefined;
    if (search && !isPlain) return undefined;
    return {
      host: bare(hostname),
      port: Number(port) || (isImplicit ? 465 : 587),
      tls: isImplicit ? 'implicit' : isPlain || isLoopbackHost(hostname) ? 'off' : 'required',
      auth: username ? { user: decodeURIComponent(username), pass: decodeURIComponent(password) } : undefined,
    };
  } catch {
    return undefined;
  }
}
