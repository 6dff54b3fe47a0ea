import { isObject, type Row, type ToolDefinition, ToolError } from '#recipes';
import { SECRET_PARAMETERS } from '../lexicon/credentials.js';
import { containing } from '../lexicon/match.js';
import { shownAddress } from '../net/addresses.js';
import { excerpt } from '../runtime/failures.js';
import type { Redact } from '../session/redact.js';
import type { Whereabouts } from './confirm/record.js';
import type { Finding } from './confirm/types.js';
import type { Plan } from './plan.js';

/** The site asked to sign in after the write had left. Renew the session for the next call; this one has had its one try. */
export class LapsedDuringWrite extends ToolError {}

function wordsOf({ message }: Finding, redact: Redact): string | null {
  return message?.trim() ? excerpt(redact(message), 300) : null;
}

/** The error for a finding that is no success. */
export function failureOf(finding: Finding, redact: Redact): ToolError {
  const message = wordsOf(finding, redact);
  const reason = redact(finding.evidence) + (message ? `: ${JSON.stringify(message)}` : '');
  const Failure = finding.isSignedOut ? LapsedDuringWrite : ToolError;
  if (finding.outcome === 'unknown') {
    const advice = 'Look at the site before sending it again';
    return new Failure('outcome_unknown', `The request was sent, and may have made the change; ${reason}. ${advice}`);
  }
  if (finding.isBlocked) return new ToolError('blocked', `The change did not reach the site; ${reason}`);
  if (finding.isMissing) return new ToolError('not_found', `The site has no such record; ${reason}`);
  return new Failure('write_rejected', `The site did not make the change; ${reason}`);
}

export function receiptOf(
  finding: Finding,
  record: Whereabouts,
  { outputSchema }: ToolDefinition,
  { write }: Plan,
  redact: Redact,
): Row {
  const { evidence, page } = finding;
  const isShown =
    page && page.status < 400 && /html/i.test(page.headers['content-type'] ?? '') && !write.write?.namesRecord;
  const url = record.url ?? (isShown ? page?.url : undefined);
  const shown = url && containing(SECRET_PARAMETERS).test(new URL(url).search) ? shownAddress(url) : url;
  const { id: schema } = isObject(outputSchema.properties) ? outputSchema.properties : {};
  const isNumber = isObject(schema) && [schema.type].flat().includes('number');
  const id = isNumber ? (Number.isSafeInteger(Number(record.id)) ? Number(record.id) : null) : (record.id ?? null);
  return { evidence, message: wordsOf(finding, redact), url: shown ? redact(shown) : null, id };
}
