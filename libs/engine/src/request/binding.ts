import type { LookupStep, Step } from '#recipes';
import type { Variable } from './placing.js';

/** How one input reaches the site. */
export interface Binding extends Variable {
  input: string;
  /** Turns the input into what the site is sent. */
  lookup?: LookupStep;
  /** The values that the site's links offer; needed only if the site ignores the others. */
  offered?: LookupStep;
  /** It was picked among the links of a list, which may have further pages. */
  isPickedByLink?: boolean;
  /** The user typed it, so any text may follow. */
  isTyped?: boolean;
  /** The site's script writes its spaces in a query so, and the site may know no other way. */
  spaces?: '%20';
  /** Other values that the capture shows for it. */
  alternatives: string[];
}

/** The lookups that these steps rely on. */
export function lookupsFor(steps: Step[], bindings: Binding[]): LookupStep[] {
  const text = JSON.stringify(steps);
  const isUsed = ({ placeholder }: Binding): boolean =>
    text.includes(`{{${placeholder}}}`) || text.includes(`{{${placeholder} `);
  return bindings.flatMap((binding) => (binding.lookup && isUsed(binding) ? binding.lookup : []));
}
