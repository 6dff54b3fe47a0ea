// A tool knows the account that it was built with. A call with another login must neither assume nor learn that.
import { redactError, redactor } from '#engine/session/redact';
import { asText, scalarsOf } from '#engine/values/text';
import { isObject, type Json, type LookupStep, memoizeWeakly, type ToolDefinition, ToolError } from '#recipes';
import type { ToolAnswer } from './droplet.js';

/** A shorter value would be found inside the message's own words. */
const MIN_HIDDEN_LENGTH = 3;

/** It reads its choices from each account, and so neither names nor assumes those of the one that it was built with. */
export const withoutKnownChoices = memoizeWeakly((definition: ToolDefinition) => forgetting(definition, () => true));

/** It reads those choices again that stand for ids, since another account's "Inbox" may have another. */
export const withoutKnownIds = memoizeWeakly((definition: ToolDefinition) =>
  forgetting(definition, ({ choices }) => Object.entries(choices).some(([label, id]) => label !== id)),
);

function forgetting(definition: ToolDefinition, isForgotten: (step: LookupStep) => boolean): ToolDefinition {
  const forget = (_key: string, member: unknown): unknown =>
    isObject(member) && member.op === 'lookup' && member.refresh && isForgotten(member as unknown as LookupStep)
      ? { ...member, choices: {} }
      : member;
  return JSON.parse(JSON.stringify(definition, forget)) as ToolDefinition;
}

/** A doubtful answer is checked by calls with the tool's examples, and their failures can quote those. */
export async function withoutQuotedExamples(
  answering: Promise<ToolAnswer>,
  { examples }: ToolDefinition,
  input: unknown,
): Promise<ToolAnswer> {
  const hide = (message: string): string => {
    const given = scalarsOf(input as Json).map(asText);
    const values = scalarsOf(examples).map(asText);
    return redactor(values.filter((text) => text.length >= MIN_HIDDEN_LENGTH && !given.includes(text)))(message);
  };
  const answer = await answering.catch((error: unknown) => {
    throw error instanceof ToolError && hide(error.message) !== error.message ? redactError(error, hide) : error;
  });
  const { fallbackReason } = answer.meta;
  return fallbackReason ? { ...answer, meta: { ...answer.meta, fallbackReason: hide(fallbackReason) } } : answer;
}
