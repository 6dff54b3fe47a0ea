import type { Element } from 'domhandler';
import { formFields, formOf, selectAll, type Page } from '#recipes';
import { EXPORT_NAMES } from '../lexicon/exports.js';
import { withWord } from '../lexicon/match.js';
import { withoutFragment } from '../net/addresses.js';
import { mayChangeSomething, spelled } from '../net/safety.js';
import { unique } from '../values/text.js';
import { addressOf } from './dom.js';
import { captionOf, isMarkedAsWrite, mayWrite } from './screen.js';

/** An address at which a page may offer rows in another format. */
export interface ExportOffer {
  url: URL;
  label: string;
}

const DECLARED_TYPE = /csv|separated-values|spreadsheetml|ms-excel|(rss|atom|rdf)\+xml|^(text|application)\/xml$/i;
const OTHER_FILE = /\.(pdf|zip|gz|tgz|xz|tar|docx?|png|jpe?g|gif|svg|mp[34]|json|ics|html?|exe|dmg|iso|db)$/i;
const LONGEST_LABEL = 40;

const namesExport = (text: string): boolean => withWord(EXPORT_NAMES).test(spelled(text));

/** By the last part of its path, or by its query. */
export function mayBeExport({ pathname, search }: URL): boolean {
  const last = pathname.split('/').findLast(Boolean) ?? '';
  // A longer name is a title, such as `how-to-read-csv-files`.
  const name = spelled(last).split(' ').length > 3 ? (/\.\w+$/.exec(last)?.[0] ?? '') : last;
  return !OTHER_FILE.test(pathname) && namesExport(`${name} ${search}`);
}

function offerOfLink(link: Element, page: Page): ExportOffer[] {
  const url = addressOf(link, page);
  if (!url || OTHER_FILE.test(url.pathname)) return [];
  const label = captionOf(link);
  const isOffer =
    link.name === 'link'
      ? DECLARED_TYPE.test(link.attribs.type ?? '')
      : DECLARED_TYPE.test(link.attribs.type ?? '') ||
        'download' in link.attribs ||
        mayBeExport(url) ||
        (label.length <= LONGEST_LABEL && namesExport(label));
  return isOffer && !isMarkedAsWrite(link) ? [{ url, label }] : [];
}

/** A form that is sent by GET. It is tried with each of its boxes ticked too, since one may mean "all rows". */
function offersOfButton(button: Element, page: Page): ExportOffer[] {
  const [form, label] = [formOf(button, page.html), captionOf(button)];
  const { formmethod = form?.attribs.method ?? 'get', formaction = form?.attribs.action ?? '' } = button.attribs;
  if (!form || formmethod.toLowerCase() !== 'get' || !namesExport(label) || mayWrite(button)) return [];
  if (!URL.canParse(formaction, page.url)) return [];
  const sent = formFields(form, button, page.html);
  const boxes = selectAll('input[type="checkbox" i][name]:not([checked])', form).map(
    ({ attribs }): [string, string] => [attribs.name!, attribs.value ?? 'on'],
  );
  return [[...sent, ...boxes], sent].map((fields) => {
    const url = page.resolve(formaction || page.url);
    url.search = new URLSearchParams(fields).toString();
    return { url, label };
  });
}

/** How many of the values in the page's own address an offer's has too. */
function valuesKept({ url }: ExportOffer, page: Page): number {
  const valuesOf = ({ pathname, searchParams }: URL): string[] =>
    [...pathname.split(/[/.]/), ...searchParams.values()].filter(Boolean);
  const own = new Set(valuesOf(url));
  return valuesOf(new URL(page.url)).filter((value) => own.has(value)).length;
}

/** What a page offers on its own site and is safe to fetch; first that which keeps most of the page's address. */
export function exportsOn(page: Page, data: string[]): ExportOffer[] {
  const here = new URL(page.url);
  const buttons = selectAll('button:not([type="button" i]), input[type="submit" i]', page.html);
  const links = selectAll('a[href], link[href][rel~="alternate" i]', page.html);
  const offers = [
    ...buttons.flatMap((button) => offersOfButton(button, page)),
    ...links.flatMap((link) => offerOfLink(link, page)),
  ].filter(
    ({ url, label }) =>
      url.origin === here.origin &&
      withoutFragment(url.href) !== withoutFragment(here.href) &&
      !mayChangeSomething(url, label, data),
  );
  return unique(offers, ({ url }) => withoutFragment(url.href)).sort(
    (a, b) => valuesKept(b, page) - valuesKept(a, page),
  );
}
