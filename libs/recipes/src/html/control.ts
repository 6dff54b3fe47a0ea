import type { Element } from 'domhandler';
import { textContent } from 'domutils';
import { chosenOptions } from './form.js';
import { lineage, selectAll } from './select.js';
import { textOf } from './text.js';

/** The label of a checkbox or a radio button: one that names it, one around it, or the text after it. */
function labelOf(input: Element): string {
  const line = lineage(input);
  const { id, 'aria-label': spoken, value = '' } = input.attribs;
  const naming = id ? selectAll('label[for]', line.at(-1)!).find(({ attribs }) => attribs.for === id) : undefined;
  const label = naming ?? line.find(({ name }) => name === 'label') ?? input.next;
  return (label && textOf(label)) || spoken || value;
}

/** What a person sees in a form's control. A checkbox gives `true` or `false`, unless its label is asked for. */
export function shownIn(control: Element, part: 'value' | 'label'): string {
  if (part === 'label') return labelOf(control);
  if (control.name === 'textarea') return textContent(control);
  if (control.name === 'select') {
    // An option without a value only invites to choose.
    const chosen = chosenOptions(control).filter(({ attribs }) => attribs.value !== '');
    return chosen.map((option) => option.attribs.label ?? textOf(option)).join(', ');
  }
  const { type = '', checked, value = '' } = control.attribs;
  return /^(checkbox|radio)$/i.test(type) ? String(checked !== undefined) : value;
}
