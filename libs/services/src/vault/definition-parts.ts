import { withoutQuotes } from '#engine/spec/quoted-rows';
import { taskIn } from '#engine/spec/summary';
import { type ChainDefinition, type Condition, type Correction, type Recipe, type ToolDefinition } from '#recipes';

/** What a tool holds of a site's rows: its examples, checks and corrections, and the choices that its lookups and its schema name. */
type QuotingParts = Pick<
  ToolDefinition,
  'examples' | 'checks' | 'corrections' | 'summary' | 'inputSchema' | 'recipe' | 'fallback'
>;

function without<T>(value: T, isQuoting: (key: string, member: unknown) => boolean, blank?: object): T {
  const text = JSON.stringify(value, (key, member: unknown) => (isQuoting(key, member) ? blank : member));
  return value === undefined ? value : (JSON.parse(text) as T);
}

/** A recipe may leave out one corrected row by a value of its own, also one that the correction does not name. */
export function withoutNamedRows(recipe: Recipe, corrections: Correction[] = []): Recipe {
  const isOpen = ({ is }: Condition): boolean => is !== 'different' || corrections.length === 0;
  const steps = recipe.steps.map((step) => ('where' in step ? { ...step, where: step.where?.filter(isOpen) } : step));
  return { ...recipe, steps };
}

/** A chain's steps may hold values, and its schema the choices of its parts. */
export function partsOfChain(whole: ChainDefinition): { clear: ChainDefinition; quoting: Partial<ChainDefinition> } {
  const { inputSchema, chain } = whole;
  return { clear: { ...whole, inputSchema: { type: 'object' }, chain: [] }, quoting: { inputSchema, chain } };
}

/** The parts to encrypt, and a definition without their quotes. One that reads public pages still runs if the key is lost. */
export function partsOfDefinition(
  whole: ToolDefinition,
  { hasLogin }: { hasLogin: boolean },
): { clear: ToolDefinition; quoting: QuotingParts } {
  const { examples, checks, corrections, summary, inputSchema, recipe, fallback } = whole;
  const isChoices = (key: string, member: unknown): boolean =>
    key === 'choices' &&
    typeof member === 'object' &&
    Object.values(member ?? {}).every((id) => typeof id === 'string');
  const isHint = (key: string, member: unknown): boolean =>
    (key === 'examples' && Array.isArray(member)) || (key === 'description' && typeof member === 'string');
  const clearOf = (steps: Recipe): Recipe =>
    without(withoutNamedRows(hasLogin ? withoutQuotes(steps) : steps, corrections), isChoices, {});
  const clear = {
    ...whole,
    examples: [],
    checks: undefined,
    corrections: undefined,
    summary: taskIn(summary),
    inputSchema: without(inputSchema, isHint),
    recipe: clearOf(recipe),
    fallback: fallback && clearOf(fallback),
  };
  return { clear, quoting: { examples, checks, corrections, summary, inputSchema, recipe, fallback } };
}
