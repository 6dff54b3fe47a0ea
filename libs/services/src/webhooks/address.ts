import { z } from 'zod';
import { ServiceError } from '../errors.js';
import { topicOf } from '../messages/chat.js';
import type { Address, Format } from '../domain/webhook.js';

const MAX_URL_LENGTH = 2000;
const MAX_MAILBOX_LENGTH = 254;
const MAILTO = 'mailto:';

/** Addresses that only one service has. Those of Teams look like any other of Power Automate. */
const KNOWN: [RegExp, Format][] = [
  [/^https:\/\/hooks\.slack(-gov)?\.com\/services\//, 'slack'],
  [/^https:\/\/(\w+\.)?discord(app)?\.com\/api(\/v\d+)?\/webhooks\//, 'discord'],
  [/^https:\/\/ntfy\.sh\//, 'ntfy'],
];

export interface AddressOrder {
  url?: string;
  format?: Format;
}

/**
 * A receiver's address in its normal form, with its format. What `order` leaves out is as in `before`, and so is an
 * address that comes back as it was shown. A refusal does not repeat the address, since it may hold a token.
 */
export function parseAddress(order: AddressOrder, field: string, before: Partial<Address> = {}): Address {
  const refuse = (reason: string): never => {
    throw new ServiceError('invalid_input', `${field} ${reason}.`);
  };
  const { url: old, format: oldFormat = 'webhook' } = before;
  const isKept = order.url === undefined || order.url === shownAddress(before);
  if (isKept && old && isSecret(oldFormat)) {
    // As a plain webhook's, it would be shown.
    if ((order.format ?? oldFormat) !== oldFormat) refuse('must be given again in full to change its format');
    return { url: old, format: oldFormat };
  }

  const text = (order.url ?? old ?? refuse('is needed with a format')).trim();
  if (text.length > MAX_URL_LENGTH) refuse(`must not be longer than ${MAX_URL_LENGTH} characters`);
  if (order.format === 'mail' || /^mailto:|^[^:/]+@/i.test(text)) {
    const mailbox = text.replace(/^mailto:/i, '').toLowerCase();
    const isOne = mailbox.length <= MAX_MAILBOX_LENGTH && z.regexes.html5Email.test(mailbox) && !/[%?]/.test(mailbox);
    if (!isOne) refuse('must be one mail address, such as ada@example.com');
    if ((order.format ?? 'mail') !== 'mail') refuse('is a mail address, so its format can only be "mail"');
    return { url: MAILTO + mailbox, format: 'mail' };
  }

  if (!/^https?:\/\//i.test(text)) refuse('must be a URL that starts with http:// or https://, or a mail address');
  if (!URL.canParse(text)) refuse('is not a valid URL');
  const url = new URL(text);
  url.hash = '';
  const known = KNOWN.find(([pattern]) => pattern.test(url.origin + url.pathname))?.[1];
  const kept = originOf(old) === url.origin ? oldFormat : undefined;
  const format = order.format ?? (isKept ? kept : (known ?? kept)) ?? 'webhook';
  if (url.port === '0') refuse('must not have the port 0');
  if (url.pathname === '/%E2%80%A6') refuse('is cut short; give the whole address');
  if (format !== 'ntfy') {
    if (url.username || url.password) refuse('must not hold a user name or password; the signature proves the sender');
  } else if (!topicOf(url)) refuse('must end in a topic, as https://ntfy.sh/my-topic does');
  else if (!isDecodable(url.username + url.password)) refuse('must have its password percent-encoded');
  return { url: url.href, format };
}

/** Whoever knows a chat's address can post to it, so it is never given out again. */
export function shownAddress({ url, format = 'webhook' }: Partial<Address>): string | undefined {
  return url && isSecret(format) ? `${originOf(url)}/…` : url;
}

/** What is allowed as a receiver: a URL's origin, or a whole mail address. */
export function receiverOf(url: string): string {
  return url.startsWith(MAILTO) ? url : new URL(url).origin;
}

/** What the audit log may hold of an address: the rest of it can be a secret. */
export function originOf(url?: string): string | null {
  return url ? receiverOf(url).replace(/^mailto:.*@/, `${MAILTO}…@`) : null;
}

export function mailboxOf(url: string): string {
  return url.slice(MAILTO.length);
}

function isSecret(format: Format): boolean {
  return format !== 'webhook' && format !== 'mail';
}

function isDecodable(text: string): boolean {
  try {
    decodeURIComponent(text);
    return true;
  } catch {
    return false;
  }
}
