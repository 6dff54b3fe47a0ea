import type { Element } from 'domhandler';
import { compileRows, NO_SCOPE, type Page, type Reader, selectAll, type SelectStep } from '#recipes';
import type { Control } from '../../capture/types.js';
import { lineage } from '../../page/dom.js';
import { peersOf, selectorOfPeers } from '../../solve/html/peers.js';
import { attributeIs } from '../../page/selectors.js';
import { type Part, partId, shapeOfAddress } from '../../request/shape.js';
import { bestReader } from '../../solve/fields.js';
import { fittingReaders } from '../../solve/proposals.js';
import type { RowsStep } from '../../solve/reading.js';
import { asText, sameText, unique } from '../../values/text.js';
import { linksOf, onlyDifference, partReader, type Link } from './links.js';

/** What a page offers for one input: labels, and the values that the site knows them by. */
export interface Choices {
  values: Record<string, string>;
  sent: string;
  parameter?: string;
  /** Reads them from the page again. */
  step?: RowsStep;
  /** They are the links of a list, which may have further pages. */
  isOfLinks?: boolean;
}

export function readChoices(step: RowsStep, page: Page): Record<string, string> {
  try {
    const collector = compileRows(step)(NO_SCOPE);
    collector.add(page);
    const pairs = collector.rows.flatMap(({ fields }) =>
      fields.label ? [[asText(fields.label), asText(fields.value ?? '')] as const] : [],
    );
    const values = new Map(pairs);
    // A label with two values cannot be answered from this table.
    for (const [label, value] of pairs) if (values.get(label) !== value) values.delete(label);
    return Object.fromEntries(values);
  } catch {
    return {};
  }
}

const COUNT_AFTER_LABEL = /\s*\(\d[\d,.]*\)$/;

export function choicesOfSelect({ options, name, id }: Control, example: string, page: Page): Choices | undefined {
  const bare = (label: string): string => label.replace(COUNT_AFTER_LABEL, '');
  const byLabel = options?.find(({ label }) => sameText(bare(label), example));
  const chosen = byLabel ?? options?.find(({ value }) => value === example);
  if (!options || !chosen) return undefined;
  const select = name ? `select${attributeIs('name', name)}` : id && `select${attributeIs('id', id)}`;
  const hasValues = select && selectAll(`${select} option[value]`, page.html).length > 0;
  const value: Reader = hasValues ? { attribute: 'value' } : {};
  const label: Reader =
    chosen.label === bare(chosen.label)
      ? {}
      : { transforms: [{ op: 'pattern', pattern: '^(.+?)(?:\\s*\\([\\d,.]+\\))?$' }] };
  return {
    values: Object.fromEntries(
      options.map((option) => [byLabel ? bare(option.label) : option.value, option.value]).filter(([key]) => key),
    ) as Record<string, string>,
    sent: chosen.value,
    parameter: name,
    step: select
      ? { op: 'select', rows: `${select} option`, fields: { label: byLabel ? label : value, value } }
      : undefined,
  };
}

export function choicesOfRadio({ type, name, text, value }: Control, example: string, page: Page): Choices | undefined {
  if ((type !== 'radio' && type !== 'checkbox') || !name || value === undefined || !sameText(text, example))
    return undefined;
  const radio = `input${attributeIs('name', name)}`;
  const steps: SelectStep[] = [
    { op: 'select', rows: `label:has(${radio})`, fields: { label: {}, value: { css: radio, attribute: 'value' } } },
    { op: 'select', rows: radio, run: true, fields: { label: 'label', value: { css: radio, attribute: 'value' } } },
  ];
  const step = steps.find((each) => readChoices(each, page)[text] === value);
  return step && { values: readChoices(step, page), sent: value, parameter: name, step };
}

function commonestPart(parts: Part[]): Part | undefined {
  const counts = new Map<string, number>();
  for (const id of parts.map(partId)) counts.set(id, (counts.get(id) ?? 0) + 1);
  return unique(parts, partId).sort((a, b) => counts.get(partId(b))! - counts.get(partId(a))!)[0];
}

/** Selects the links that stand beside this one. */
export function selectorOfMenu(link: Element, page: Page): string {
  // Entries of a nested menu lie deeper than their siblings, but in the same list.
  const list = lineage(link).findLast(({ name }, level) => level < 6 && (name === 'ul' || name === 'ol'));
  const { css } = selectorOfPeers(link, [page]);
  return list && selectAll('ul a, ol a', list).length > 0 ? css.replace(/ > li\b[^>]*> /, ' li > ') : css;
}

/** The links beside the clicked one, if the example is its label and their addresses differ in one part. */
export function choicesOfLinks({ href, text }: Control, example: string, page: Page): Choices | undefined {
  const links = linksOf(page);
  const clicked = links.find(
    (link) => link.url.href === href && link.text.replaceAll(' ', '') === text.replaceAll(' ', ''),
  );
  if (!clicked) return undefined;
  const known = [{ place: { page, nodes: [clicked.element] }, value: example }];
  if (fittingReaders('label', known).length === 0) return undefined;

  const peers = new Set(peersOf(clicked.element, page));
  const beside = links.filter(({ element }) => peers.has(element));
  const part = commonestPart(beside.flatMap(({ url }) => onlyDifference(clicked.url, url) ?? []));
  const sent = part && shapeOfAddress(clicked.url.href).parts.findLast((own) => partId(own) === partId(part))?.value;
  if (!part || sent === undefined) return undefined;

  // Where the address spells the example out, a table is needed only if other labels are not spelled out in theirs.
  const isSpelled = ({ url }: Link, label: string): boolean =>
    shapeOfAddress(url.href)
      .parts.map(({ value }) => value)
      .join('/')
      .includes(label);
  const alike = beside.filter(({ url }) => onlyDifference(clicked.url, url));
  // A site may put quotes around some labels only.
  const isSpelledAlike = (link: Link): boolean => {
    const own = shapeOfAddress(link.url.href).parts.findLast((each) => partId(each) === partId(part))?.value ?? '';
    const [ours, theirs] = [sent.split(example), own.split(link.text)];
    return isSpelled(link, link.text) && (ours.length < 2 || theirs.length < 2 || ours.join() === theirs.join());
  };
  if (isSpelled(clicked, example) && (clicked.text !== example || alike.every(isSpelledAlike))) return undefined;

  const places = beside.map(({ element }) => ({ page, nodes: [element] }));
  const step: SelectStep = {
    op: 'select',
    rows: selectorOfMenu(clicked.element, page),
    fields: { label: bestReader('label', known, places)!.reader, value: partReader(part) },
    where: [{ field: 'value', is: 'filled' }],
  };
  const values = readChoices(step, page);
  return values[example] === sent ? { values, sent, parameter: part.name, step, isOfLinks: true } : undefined;
}
