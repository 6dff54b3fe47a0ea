import type { Element } from 'domhandler';
import {
  collapse,
  compileRows,
  compileText,
  type Json,
  type JsonObject,
  type Page,
  type PresentValue,
  type Scope,
  selectAll,
  textOf,
  ToolError,
} from '#recipes';
import { Screen } from '../page/screen.js';
import { asText } from '../values/text.js';
import type { Held } from './from-page.js';
import type { Plan } from './plan.js';
import { controlsOf, formPageOf, hasType, untouchedFields } from './request.js';

/** What an edit does to one value of the record. `field` is the input's name. */
export interface Change {
  field: string;
  before: Json;
  after: Json;
}

/** As the input would say it: a text, a label, a list of labels, or whether a box is ticked. */
function inForm(form: Element, page: Page, name: string, like: Json): Json | undefined {
  const controls = controlsOf(form, page).filter((each) => each.attribs.name === name && !hasType(each, 'hidden'));
  const [control] = controls;
  if (!control || hasType(control, 'password')) return undefined;
  if (typeof like === 'boolean') return control.attribs.checked !== undefined;
  const values = untouchedFields(form, page).flatMap(([each, value]) => (each === name ? value : []));
  const choices =
    control.name === 'select'
      ? selectAll('option', control)
      : controls.filter((each) => hasType(each, 'radio', 'checkbox'));
  if (choices.length === 0) return values.at(-1)?.replaceAll('\r\n', '\n');
  const screen = control.name === 'select' ? undefined : new Screen(page);
  const named = choices.map((choice) => {
    const label = screen?.labelOf(choice) ?? textOf(choice);
    return { label, value: choice.attribs.value ?? label };
  });
  const given = [like].flat().map(asText);
  const isByValue =
    named.some(({ value }) => given.includes(value)) && !named.some(({ label }) => given.includes(label));
  const chosen = named
    .filter(({ value }) => values.includes(value))
    .map(({ label, value }) => (isByValue || !value ? value : label));
  return Array.isArray(like) ? chosen : (chosen[0] ?? '');
}

function onPages(read: NonNullable<PresentValue['read']>, pages: readonly Page[], scope: Scope): Json | undefined {
  for (const page of pages.toReversed()) {
    try {
      const collector = compileRows(read)(scope);
      collector.add(page);
      if (collector.rows.length === 1) return collector.rows[0]!.fields.value ?? '';
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
    }
  }
  return undefined;
}

/** What the record holds now in the place of each input that the call gives, as far as the reads before the write show it. */
export function presentValues({ legs, write }: Plan, pages: readonly Page[], scope: Scope, held?: Held): JsonObject {
  const { write: first } = legs[0];
  const valueOf = ({ field, action, read }: PresentValue, like: Json): Json | undefined => {
    if (read) return onPages(read, pages, scope);
    if (action !== undefined)
      return (Array.isArray(like) ? held?.get(action)?.ticked : undefined) ?? held?.get(action)?.held;
    const page = formPageOf(first, pages);
    const [form] = page && first.write?.form ? selectAll(first.write.form, page.html) : [];
    return form && field !== undefined ? inForm(form, page!, field, like) : undefined;
  };
  const found = Object.entries(write.write?.edits ?? {}).flatMap(([input, place]): [string, Json][] => {
    const value = Object.hasOwn(scope.input, input) ? valueOf(place, scope.input[input]!) : undefined;
    if (value === undefined) return [];
    const isInput = place.as !== undefined && isSameValue(value, compileText(place.as)(scope));
    return [[input, isInput ? scope.input[input]! : value]];
  });
  return Object.fromEntries(found);
}

/** Alike but for white space, a list's order, and whether a number is written as a text. */
export function isSameValue(a: Json | undefined, b: Json | undefined): boolean {
  const [one, other] = [a, b].map((value) =>
    JSON.stringify(
      [value]
        .flat()
        .map((each) => collapse(asText(each ?? '')))
        .sort(),
    ),
  );
  return one === other;
}
