// A tool knows the account that it was built with. A call with another login must neither assume nor learn that.
import { isObject, type LookupStep, memoizeWeakly, type ToolDefinition } from '#recipes';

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

/** Checks send a tool's examples to the site, where the account's history would show them to its person. */
const withoutExamples = memoizeWeakly((definition: ToolDefinition): ToolDefinition => {
  const { examples, checks } = definition;
  const inputs = Object.entries(checks?.inputs ?? {}).map(([name, { agrees }]) => [name, { agrees }] as const);
  return {
    ...withoutKnownChoices(definition),
    examples: examples.filter((example) => Object.keys(example).length === 0),
    checks: checks && {
      ...checks,
      inputs: Object.fromEntries(inputs),
      page: checks.page && { ...checks.page, longer: [] },
    },
  };
});

/** The tool as it runs with this login. */
export function runnableWith(
  login: string | null,
  definition: ToolDefinition,
  own: { login?: string | null; privateTo?: string | null },
): ToolDefinition {
  const isOwn = login === (own.login ?? null);
  if (own.privateTo) return isOwn ? withoutKnownChoices(definition) : withoutExamples(definition);
  return isOwn ? definition : withoutKnownIds(definition);
}
