import { compileField, memoize, textOf, type Page } from '#recipes';
import { jsonOf } from '../page/json-documents.js';
import { envelopeOf, type Keys, lastName, pathOf } from '../page/json-leaves.js';
import { placesIn } from '../solve/locate.js';
import type { RowsShape } from '../solve/types.js';
import { nextControls } from './next-controls.js';
import { signsAt } from './signs-of-more.js';

const TOTAL_NAME = /^(total(_?(count|results|items|hits|elements|rows|records))?|count)$/i;
const PAGE_COUNT = /pages|page_?count|last_?page/i;
/** Above this cost a control's name is too vague to go by, as "»" or "more". */
const PLAIN_CONTROL = 4;
const MEMBERS_KEPT = 1000;
const LONGEST_KEY = 100;

/** Calls ask this of every last page, and a site's answers have the same few members each time. */
const memberAt = memoize((keysAsJson) => {
  const keys = JSON.parse(keysAsJson) as Keys;
  const path = pathOf(keys);
  const readSigns = signsAt(path).flatMap(({ reader, isCertain }) => (isCertain ? compileField(reader) : []));
  return { path, readSigns, countsPages: PAGE_COUNT.test(path), countsRows: TOTAL_NAME.test(lastName(keys)) };
}, MEMBERS_KEPT);

function signInData(page: Page, shape: RowsShape, isFirst: boolean): string | undefined {
  const members = envelopeOf(page.json)
    .filter(({ keys }) => keys.every((key) => String(key).length <= LONGEST_KEY))
    .map(({ keys, value }) => ({ value, at: memberAt(JSON.stringify(keys)) }));
  const said = members.find(
    ({ at }) => (isFirst || !at.countsPages) && at.readSigns.some((read) => read({ page }) !== undefined),
  );
  if (said || !isFirst) return said?.at.path;
  return members.find(
    ({ at, value }) => at.countsRows && Number.isInteger(value) && Number(value) > placesIn(shape, [page]).length,
  )?.at.path;
}

/** Names what tells that a list goes on after this page, in any of the ways that sites have for it. */
export function signOfUnreadRows(page: Page, shape: RowsShape, isFirst: boolean): string | undefined {
  if (/rel="?next/.test(page.headers.link ?? '')) return 'its Link header';
  if (jsonOf(page) !== undefined) return signInData(page, shape, isFirst);
  const control = nextControls(page, shape).find(
    ({ cost, element }) => cost <= PLAIN_CONTROL && (isFirst || textOf(element) !== '2'),
  );
  return control && `the control "${textOf(control.element).slice(0, 40)}"`;
}
