import type { Element } from 'domhandler';
import {
  compileRows,
  escapePattern,
  type MapStep,
  NO_SCOPE,
  type Page,
  pathKey,
  type Reader,
  selectAll,
  type SelectStep,
  textOf,
  ToolError,
  queryOf,
} from '#recipes';
import { addressOf, childrenOf, lineage, parentOf } from '../page/dom.js';
import { attributeIs, descriptions, selectorsFor } from '../page/selectors.js';
import { documentsOf } from '../page/json-documents.js';
import { jsonOf } from '../runtime/json-of.js';
import { leavesOf, pathOf } from '../page/json-leaves.js';
import { classesOf } from '../values/kinds.js';
import { numberedAround, patternOf } from './captions.js';
import { asText, escapeRegExp, sameText } from '../values/text.js';

/** Reads `{label, value}` rows: the records or options of a page, and the ids that the site knows them by. */
export type ChoicesStep = MapStep | SelectStep;

const MAX_PLACES = 5;

function inJson(page: Page, label: string, id: string): ChoicesStep[] {
  return documentsOf(page).flatMap(({ json, embedded }) => {
    const leaves = leavesOf(json);
    const named = leaves
      .filter(({ value }) => typeof value === 'string' && sameText(value, label))
      .slice(0, MAX_PLACES);
    return named.flatMap(({ keys }): ChoicesStep[] => {
      const depth = keys.findLastIndex((key) => typeof key === 'number') + 1;
      const row = pathOf(keys.slice(0, depth));
      const ids = leaves.filter((leaf) => asText(leaf.value) === id && pathOf(leaf.keys.slice(0, depth)) === row);
      const within = (all: (string | number)[]): string =>
        `$${all
          .slice(depth)
          .map((key) => pathKey(String(key)))
          .join('')}`;
      const path = `${pathOf(keys.slice(0, depth - 1))}[*]`;
      return depth === 0
        ? []
        : ids.map((leaf) => ({
            op: 'map',
            path,
            ...(embedded && { embedded }),
            fields: { label: within(keys), value: within(leaf.keys) },
          }));
    });
  });
}

/** A pattern for the id in a text such as `row-42` or `remove(42)`. */
function inText(text: string, id: string): string[] {
  const [, lead] =
    new RegExp(`([A-Za-z]{1,20}[^\\w\\s]{1,3}|[A-Za-z]{1,20}_?)${escapeRegExp(id)}(?!\\w)`).exec(text) ?? [];
  return lead && /^\d+$/.test(id) ? [`${escapePattern(lead)}(\\d+)`] : [];
}

/** Ways to read the id from one of the element's attributes: as the whole, or as a part of an address. */
export function readersOfId(element: Element, page: Page, id: string): Reader[] {
  return Object.entries(element.attribs).flatMap(([attribute, text]): Reader[] => {
    if (text === id) return [{ attribute }];
    const url =
      /^(href|action|formaction|data-.*|hx-.*)$/.test(attribute) &&
      text.includes(encodeURIComponent(id)) &&
      URL.canParse(text, page.url)
        ? new URL(text, page.url)
        : undefined;
    if (!url) return inText(text, id).map((pattern) => ({ attribute, transforms: [{ op: 'pattern', pattern }] }));
    const param = [...queryOf(url)].find(([, value]) => value === id)?.[0];
    if (param !== undefined) return [{ attribute, transforms: [{ op: 'url', param }] }];
    const segments = url.pathname.split('/');
    const at = segments.lastIndexOf(id);
    const pattern = `${escapePattern(`${segments[at - 1] ?? ''}/`)}([^/?#]+)${escapePattern(
      segments
        .slice(at + 1)
        .map((rest) => `/${rest}`)
        .join(''),
    )}(?:[?#]|$)`;
    return at > 0 ? [{ attribute, transforms: [{ op: 'url' }, { op: 'pattern', pattern }] }] : [];
  });
}

/** The row of a list that the element stands in: one by its tag, or else a box among others of its class. */
export function rowOf(element: Element): Element | undefined {
  const isCard = (box: Element): boolean =>
    box !== element &&
    classesOf(box).length > 0 &&
    childrenOf(parentOf(box) ?? box).some(
      (other) => other !== box && other.name === box.name && classesOf(other)[0] === classesOf(box)[0],
    );
  const around = lineage(element);
  return (
    around.find(({ name, attribs }) => /^(tr|li|article)$/.test(name) || attribs.role === 'row') ??
    around.slice(0, 5).find(isCard)
  );
}

/** The options of another select are other things, whose ids may well be those of records too. */
function asOption(option: Element, id: string): ChoicesStep[] {
  const { name, id: own } = lineage(option).find((each) => /^(select|datalist)$/.test(each.name))?.attribs ?? {};
  const list = name ? `select${attributeIs('name', name)}` : own && attributeIs('id', own);
  const fields = { label: {}, value: { attribute: 'value' } };
  return list && option.attribs.value === id ? [{ op: 'select', rows: `${list} option`, fields }] : [];
}

function inMarkup(page: Page, label: string, id: string): ChoicesStep[] {
  const named = selectAll('body *', page.html).filter(
    (element) => element.children.length <= 3 && textOf(element) === label,
  );
  // A select may offer only some of the records that the page lists.
  const isOption = ({ name }: Element): number => Number(name === 'option');
  const places = named.slice(-MAX_PLACES).sort((a, b) => isOption(a) - isOption(b));
  return places.flatMap((element): ChoicesStep[] => {
    const isLink = element.name === 'a' && addressOf(element, page) !== undefined;
    const tag = isLink ? 'a[href]' : element.name;
    if (tag === 'option') return asOption(element, id);
    const own = readersOfId(element, page, id).flatMap((value) =>
      [
        ...selectorsFor(element, undefined, { values: [label, id] })
          .slice(0, 6)
          .map(({ css }) => css)
          .filter((css) => !css.includes(':nth')),
        tag,
      ].map((rows): ChoicesStep => ({ op: 'select', rows, fields: { label: {}, value } })),
    );
    const row = rowOf(element);
    if (!row || row === element) return own;
    const labels = selectorsFor(element, row, { values: [label, id] }).slice(0, 8);
    const inRow = [row, ...selectAll('*', row)].flatMap((holder) => {
      const { name } = holder.attribs;
      const css = name ? holder.name + attributeIs('name', name) : holder.name;
      return readersOfId(holder, page, id).map((reader) => (holder === row ? reader : { css, ...reader }));
    });
    const shown = selectAll('*', row).findLast((holder) => textOf(holder) === id);
    const cells = shown ? selectorsFor(shown, row, { values: [label, id] }).slice(0, 4) : [];
    const rows = descriptions(row, { values: [label, id] }).find(({ css }) => !css.startsWith('#'))?.css ?? row.name;
    return [
      ...own,
      ...[...inRow.slice(0, MAX_PLACES), ...cells.map(({ css }) => ({ css }))].flatMap((value) =>
        labels.map(({ css }): ChoicesStep => ({ op: 'select', rows, fields: { label: css, value } })),
      ),
    ];
  });
}

/** Links that have numbers beside the name. */
function inNumberedLinks(page: Page, label: string, id: string): ChoicesStep[] {
  return selectAll('a[href]', page.html).flatMap((link) => {
    const numbered = numberedAround(textOf(link), label);
    if (!numbered) return [];
    const name: Reader = { transforms: [{ op: 'pattern', pattern: patternOf(numbered) }] };
    return readersOfId(link, page, id).map((value): ChoicesStep => ({
      op: 'select',
      rows: 'a[href]',
      fields: { label: name, value },
    }));
  });
}

/** Ways in which the page may pair this label with this id. */
export function choicesSteps(page: Page, label: string, id: string): ChoicesStep[] {
  const steps = [
    ...inJson(page, label, id),
    ...(jsonOf(page) === undefined ? [...inMarkup(page, label, id), ...inNumberedLinks(page, label, id)] : []),
  ];
  return steps.map((step) => ({ ...step, where: [{ field: 'value', is: 'filled' }] }));
}

export function choicesOn(page: Page, step: ChoicesStep): { label: string; value: string }[] {
  try {
    const collector = compileRows(step)(NO_SCOPE);
    collector.add(page);
    return collector.rows.map(({ fields }) => ({
      label: asText(fields.label ?? ''),
      value: asText(fields.value ?? ''),
    }));
  } catch (error) {
    if (error instanceof ToolError) return [];
    throw error;
  }
}

/** The label stands for this id on the page, and for no other. */
export function pairsUp(page: Page, step: ChoicesStep, label: string, id: string): boolean {
  const named = choicesOn(page, step).filter((choice) => sameText(choice.label, label));
  return named.length > 0 && named.every(({ value }) => value === id);
}
