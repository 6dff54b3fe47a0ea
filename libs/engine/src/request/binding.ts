import { compileText, ToolError, type JsonObject, type LookupStep, type Step } from '#recipes';
import type { Control } from '../capture/types.js';
import type { Exchange } from '../net/types.js';
import { asText, unique } from '../values/text.js';
import type { Variable } from './placing.js';

/** How one input reaches the site. An input that the site has in several forms has one for each. */
export interface Binding extends Variable {
  input: string;
  /** Turns the input into what the site is sent. */
  lookup?: LookupStep;
  /** The values that the site's pages offer; needed only if the site ignores the others. */
  offered?: LookupStep;
  /** It was picked among the links of a list, which may have further pages. */
  isPickedByLink?: boolean;
  /** The user typed it, or a text field sets it, so any text may follow. */
  isTyped?: boolean;
  /** The start address has it as a parameter, so no action shows how it is entered. */
  isInStartQuery?: boolean;
  /** The site's script writes its spaces in a query so, and the site may know no other way. */
  spaces?: '%20';
  /** Other values that the capture shows for it. */
  alternatives: string[];
  /** Of a date: every pattern that writes the example as it was sent. */
  patterns?: string[];
  /** Of a boolean: the box that sets it. */
  checkbox?: Control;
  /** Of a boolean that a select sets: the options' values, of which the site has yet to show the one for the other boolean. */
  opposites?: string[];
  /** What the page sent for the other boolean, by that value, and by `""` with the input left out. */
  twins?: Record<string, Exchange[]>;
}

/** What the site is sent for another input, as far as that is known without asking it. */
export function sentFor({ input: name, placeholder, lookup }: Binding, input: JsonObject): string | undefined {
  const values = [input[name] ?? []].flat().map((value) => lookup?.choices[asText(value)] ?? asText(value));
  const vars = lookup ? { [lookup.as]: Array.isArray(input[name]) ? values : values[0]! } : {};
  try {
    return compileText(`{{${placeholder}}}`)({ site: '', input, session: {}, loop: {}, vars }) || undefined;
  } catch (error) {
    if (error instanceof ToolError) return undefined;
    throw error;
  }
}

/** The lookups that these steps rely on. */
export function lookupsFor(steps: Step[], bindings: Binding[]): LookupStep[] {
  const text = JSON.stringify(steps);
  const isUsed = ({ placeholder }: Binding): boolean =>
    ['}', ' '].some((end) => text.includes(`{{${placeholder.split(' ')[0]}${end}`));
  const used = bindings.flatMap((binding) => (binding.lookup && isUsed(binding) ? binding.lookup : []));
  return unique(used, ({ as }) => as);
}
