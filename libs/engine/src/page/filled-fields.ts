import type { Element } from 'domhandler';
import { memoizeWeakly, selectAll, shownIn, type Reader } from '#recipes';
import { SEARCH_FORMS } from '../lexicon/controls.js';
import { containing } from '../lexicon/match.js';
import { lineage } from './dom.js';
import { attributeIs } from './selectors.js';

/** A value that a page shows inside a form's field. */
export interface FilledField {
  element: Element;
  /** Without one, the field is found as any element is. */
  css?: string;
  control: NonNullable<Reader['control']>;
  text: string;
  isCheckbox?: boolean;
}

const UNSHOWN = ['hidden', 'password', 'file', 'submit', 'button', 'reset', 'image', 'search'];
const FIELDS = `input:not(${UNSHOWN.map((type) => `[type="${type}" i]`).join(', ')}), textarea, select`;

/** A search form only echoes what was asked. A field that cannot be changed is there to be read. */
function showsRecord(field: Element): boolean {
  const line = lineage(field);
  if (line.some(({ attribs }) => 'hidden' in attribs)) return false;
  if ('disabled' in field.attribs || 'readonly' in field.attribs) return true;
  const form = line.find(({ name }) => name === 'form');
  if (form?.attribs.method?.toLowerCase() !== 'post') return false;
  const { id, role, action, class: classes } = form.attribs;
  return !containing(SEARCH_FORMS).test([id, role, action?.split('?')[0], classes].join(' '));
}

/** Boxes down a list, of which none is ticked, are for picking rows and say nothing about them. */
function picksRow(box: Element): boolean {
  const list = lineage(box).find(({ name }) => ['table', 'ul', 'ol'].includes(name));
  if ('disabled' in box.attribs) return false;
  return !box.attribs.name || (list !== undefined && hasOnlyEmptyBoxes(list));
}

const hasOnlyEmptyBoxes = memoizeWeakly((list: Element): boolean => {
  const boxes = selectAll('input[type="checkbox" i]', list);
  return boxes.length > 1 && boxes.every(({ attribs }) => !('checked' in attribs));
});

function fieldsIn(roots: Element[]): Element[] {
  return roots.flatMap((root) => selectAll(FIELDS, root)).filter(showsRecord);
}

/** A hidden field may have a checkbox's name, to send its "no". */
function selectorOf({ name: tag, attribs: { name, type } }: Element): string | undefined {
  if (!name) return undefined;
  return tag + (type && /^(checkbox|radio)$/i.test(type) ? attributeIs('type', type) : '') + attributeIs('name', name);
}

/** Back offices often show a record only as the form that edits it. */
export function filledFields(roots: Element[]): FilledField[] {
  const fields = fieldsIn(roots);
  return fields.flatMap((element): FilledField[] => {
    const { name, type = '', value, checked } = element.attribs;
    const css = selectorOf(element);
    const field = { element, css, control: 'value' as const, text: shownIn(element, 'value') };
    if (type.toLowerCase() === 'radio') {
      const chosen = { element, css: `${css}[checked]`, control: 'label' as const, text: shownIn(element, 'label') };
      return css && checked !== undefined ? [chosen] : [];
    }
    if (type.toLowerCase() !== 'checkbox') return [field];
    if (picksRow(element)) return [];
    const isOfGroup =
      css && value !== undefined && fields.some((each) => each !== element && each.attribs.name === name);
    return [{ ...field, ...(isOfGroup && { css: css + attributeIs('value', value) }), isCheckbox: true }];
  });
}

/** Readers of what is chosen where several things can be: in a select, or in a group of checkboxes. */
export function choiceListReaders(roots: Element[]): { name: string; reader: Reader }[] {
  return fieldsIn(roots).flatMap((element) => {
    const [css, { name = '', type = '' }] = [selectorOf(element), element.attribs];
    if (css && 'multiple' in element.attribs) return { name, reader: { css: `${css} option[selected]`, all: true } };
    const isTicked = css && type.toLowerCase() === 'checkbox' && 'checked' in element.attribs;
    return isTicked ? { name, reader: { css: `${css}[checked]`, control: 'label' as const, all: true } } : [];
  });
}
