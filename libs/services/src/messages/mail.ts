import { untilAborted } from '#engine/net/cancellation';
import { describeConnectionError } from '#engine/net/connecting/connection-errors';
import type { Outbound } from '#engine/net/connecting/outbound';
import type { Posted } from './post.js';
import type { WebhookEvent } from '../domain/webhook.js';
import { OPEN_LABEL } from './chat.js';
import { linesAsHtml } from './html.js';
import type { MailSettings } from '../config/mail-settings.js';
import type { Summary } from './summary.js';
import { escapeHtml, unlinked } from './text.js';

/** A server may make a sender wait before it greets. */
const LIMIT_MS = 40_000;

export interface Letter {
  to: string;
  event: Pick<WebhookEvent, 'id' | 'timestamp'>;
  summary: Summary;
}

/** One attempt. Every way in which it can fail is told in the result. */
export async function sendMail(
  outbound: Outbound,
  settings: MailSettings | undefined,
  letter: Letter,
  limitMs = LIMIT_MS,
): Promise<Posted> {
  const began = new Date();
  const signal = AbortSignal.timeout(limitMs);
  const error = settings
    ? await untilAborted(signal, send(outbound, settings, letter, signal)).then(
        () => undefined,
        (cause: unknown) => (signal.aborted ? `no answer within ${limitMs / 1000} seconds` : objectionOf(cause)),
      )
    : 'no mail server is set (TOOLDROP_SMTP_URL)';
  return { attempt: { at: began.toISOString(), durationMs: Date.now() - began.getTime(), error } };
}

async function send(
  outbound: Outbound,
  { host, port, tls, auth, from }: MailSettings,
  { to, event, summary: { title, lines: quoted, link } }: Letter,
  signal: AbortSignal,
): Promise<void> {
  const { createTransport } = await import('nodemailer');
  const connection = await outbound.open({ host, port, isAllowed: true });
  // So that an attempt which has counted as failed does not go on beside the next.
  signal.addEventListener('abort', () => connection.destroy());
  const lines = quoted.map(unlinked);
  await createTransport({
    ...{ host, port, auth, connection },
    ...{ secure: tls === 'implicit', requireTLS: tls === 'required', ignoreTLS: tls === 'off' },
    tls: { secureContext: outbound.secureContext },
  }).sendMail({
    from: { name: 'toolDrop', address: from },
    to: { name: '', address: to },
    // The same in every attempt, so that a mailbox can drop a repeat.
    messageId: `<${event.id}@${from.split('@').at(-1)}>`,
    date: event.timestamp,
    headers: { 'Auto-Submitted': 'auto-generated' },
    subject: title,
    text: `${lines.join('\n')}\n\n${OPEN_LABEL}: ${link}\n`,
    html: `${linesAsHtml({ lines })}\n<p><a href="${escapeHtml(link)}">${OPEN_LABEL}</a></p>`,
  });
}

/** Without the server's own words, which can quote the recipient or the message. */
function objectionOf(cause: unknown): string {
  const { code, responseCode, command } = cause as { code?: string; responseCode?: number; command?: string };
  if (code === 'EAUTH') return 'the mail server refused the user name or password';
  if (command === 'STARTTLS' && responseCode) return 'the mail server does not offer TLS';
  if (responseCode) return `the mail server answered ${responseCode} to ${command}`;
  return `the mail server: ${describeConnectionError(cause)}`.slice(0, 300);
}
