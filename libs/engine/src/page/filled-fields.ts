import type { Element } from 'domhandler';
import { selectAll, textOf } from '#recipes';
import { SEARCH_FORMS } from '../lexicon/controls.js';
import { containing } from '../lexicon/match.js';
import { lineage } from './dom.js';
import { attributeIs } from './selectors.js';

/** A value that a page shows inside a form's field. */
export interface FilledField {
  element: Element;
  css: string;
  attribute?: string;
  text: string;
}

const TYPED = ['text', 'number', 'date', 'email', 'url', 'tel'].map((type) => `[type="${type}"]`).join(', ');
const FIELDS = `:is(input:is(:not([type]), ${TYPED}), textarea, select)[name]`;
const CHOSEN = 'option[selected]:not([value=""])';

/** A search form only echoes what was asked. */
function isForEditing(field: Element): boolean {
  const line = lineage(field);
  const form = line.find(({ name }) => name === 'form');
  if (form?.attribs.method?.toLowerCase() !== 'post' || line.some(({ attribs }) => 'hidden' in attribs)) return false;
  const { id, role, action, class: classes } = form.attribs;
  return !containing(SEARCH_FORMS).test([id, role, action?.split('?')[0], classes].join(' '));
}

/** Back offices often show a record only as the form that edits it. */
export function filledFields(roots: Element[]): FilledField[] {
  const fields = roots.flatMap((root) => selectAll(FIELDS, root)).filter(isForEditing);
  return fields.flatMap((element): FilledField[] => {
    const css = element.name + attributeIs('name', element.attribs.name!);
    if (element.name === 'input') return [{ element, css, attribute: 'value', text: element.attribs.value ?? '' }];
    if (element.name === 'textarea') return [{ element, css, text: textOf(element) }];
    const [chosen] = 'multiple' in element.attribs ? [] : selectAll(CHOSEN, element);
    return chosen ? [{ element, css: `${css} ${CHOSEN}`, text: textOf(chosen) }] : [];
  });
}
