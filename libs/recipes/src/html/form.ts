import type { Document, Element } from 'domhandler';
import { textContent } from 'domutils';
import { collapse } from '../values.js';
import { ancestorOf, parentOf, selectAll } from './select.js';

type Pair = [string, string];

export function formOf(control: Element, document: Document): Element | undefined {
  const id = control.attribs.form;
  if (id === undefined) return ancestorOf(control, ({ name }) => name === 'form');
  return selectAll('form', document).find((form) => form.attribs.id === id);
}

/** What a browser sends when `submitter` submits the form, in document order. */
export function formFields(form: Element, submitter: Element, document: Document): Pair[] {
  const belongs = (control: Element): boolean => {
    const owner = control.attribs.form;
    return owner === undefined ? !!ancestorOf(control, (element) => element === form) : owner === form.attribs.id;
  };
  return selectAll('input, select, textarea, button', document)
    .filter((control) => (control === submitter || belongs(control)) && !isSwitchedOff(control))
    .flatMap((control) => fieldsOf(control, control === submitter))
    .map(([name, value]) => [name, value.replace(/\r\n?|\n/g, '\r\n')]);
}

function isSwitchedOff(control: Element): boolean {
  if (control.attribs.disabled !== undefined) return true;
  return !!ancestorOf(control, ({ name, attribs }) => name === 'fieldset' && attribs.disabled !== undefined);
}

function fieldsOf(control: Element, isSubmitter: boolean): Pair[] {
  const { name, value, checked } = control.attribs;
  const type = control.attribs.type?.toLowerCase() ?? (control.name === 'button' ? 'submit' : 'text');
  if (type === 'image') return isSubmitter ? ['x', 'y'].map((axis) => [name ? `${name}.${axis}` : axis, '0']) : [];
  if (!name || type === 'reset' || type === 'button') return [];
  if (control.name === 'select') return chosenOptions(control).map((option) => [name, optionValue(option)]);
  if (control.name === 'textarea') return [[name, textContent(control)]];
  if (type === 'checkbox' || type === 'radio') return checked === undefined ? [] : [[name, value ?? 'on']];
  if (type === 'submit' && !isSubmitter) return [];
  return [[name, type === 'file' ? '' : (value ?? '')]];
}

export function chosenOptions(select: Element): Element[] {
  const options = selectAll('option', select);
  const selected = options.filter((option) => option.attribs.selected !== undefined);
  const isEnabled = (option: Element): boolean =>
    (option.attribs.disabled ?? parentOf(option)?.attribs.disabled) === undefined;
  if (select.attribs.multiple !== undefined) return selected.filter(isEnabled);
  if (selected.length > 0) return selected.slice(-1).filter(isEnabled);
  return Number(select.attribs.size) > 1 ? [] : options.filter(isEnabled).slice(0, 1);
}

function optionValue(option: Element): string {
  return option.attribs.value ?? collapse(textContent(option));
}
