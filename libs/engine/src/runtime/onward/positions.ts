import { escapePattern } from '#recipes';

/** A value by which a control's request differs from that for the page which has the control. */
export interface Change {
  place: 'query' | 'form' | 'path' | 'caption';
  /** The parameter, or a pattern for the end of the path whose group is the value. */
  name: string;
  value: string;
  /** What the page's own request had there. */
  before?: string;
}

const NUMBER = /^(\D*)(\d{1,9})(\D*)$/;
/** A larger number is an id or a time, and so a cursor. */
const LARGEST_COUNT = 1000;

export function isCount(value: string): boolean {
  return /^\d+$/.test(value) && Number(value) <= LARGEST_COUNT;
}

/** A value that no person would write: no word, date or list of words. */
export function isToken(value: string): boolean {
  if (/^\d+$/.test(value)) return !isCount(value);
  const isJumbled =
    /\d.*[a-z]|[a-z].*\d/i.test(value) || /[A-Z]{2}.*[a-z]|[a-z].*[A-Z]{2}|([a-z][A-Z].*){2}/.test(value);
  return (value.length >= 6 && /^[\w+/=.:~,|-]+$/.test(value) && isJumbled) || /^[A-Za-z\d+/]{2,}=+$/.test(value);
}

/** Whether the value could name the next page of a list that shows so many rows, if that is known. */
export function mayBeNext({ place, value, before }: Change, rows?: number): boolean {
  if (place !== 'path' && isToken(value)) return true;
  if (!isCount(value)) return false;
  const number = Number(value);
  // Headings and pinned rows may be counted among the rows, or not.
  const isOffset = (step: number): boolean => (rows === undefined ? step > 1 : step * 2 >= rows && step <= rows * 2);
  if (before !== undefined && isCount(before)) {
    const step = number - Number(before);
    return step === 1 || (step > 1 && isOffset(step));
  }
  return number > 0 && (number <= 2 || isOffset(number));
}

function pathOf({ pathname }: URL): string {
  return pathname.endsWith('/') ? pathname.slice(0, -1) : pathname.replace(/\/index\.\w+$/, '');
}

/** None for the same path, one for a number at its end, and undefined for the path of something else. */
export function changesOfPath(from: URL, to: URL): Change[] | undefined {
  const [here, there] = [pathOf(from), pathOf(to)];
  if (here === there) return [];
  const [ours, theirs] = [here.split('/'), there.split('/')];
  const [, start, value, end] = NUMBER.exec(theirs.at(-1)!) ?? [];
  const added = theirs.length - ours.length;
  const shared = added > 0 ? ours : ours.slice(0, -1);
  if (value === undefined || added < 0 || added > 2 || shared.some((segment, at) => segment !== theirs[at]))
    return undefined;
  const own = added === 0 ? NUMBER.exec(ours.at(-1)!) : null;
  const before = own && own[1] === start && own[3] === end ? own[2] : undefined;
  // Other than by its number, a last segment may only grow, as from `list.html` to `list-2.html`.
  if (added === 0 && before === undefined && !start!.startsWith(ours.at(-1)!.replace(/\.\w+$/, ''))) return undefined;
  const word = added === 2 ? `/${escapePattern(theirs.at(-2)!)}` : '';
  return [{ place: 'path', name: `${word}/${escapePattern(start!)}(\\d+)${escapePattern(end!)}/?$`, value, before }];
}

export function changesOfPairs(place: Change['place'], own: URLSearchParams, sent: Iterable<string[]>): Change[] {
  return [...sent].flatMap(([name = '', value = '']) =>
    value === '' || own.getAll(name).includes(value) ? [] : { place, name, value, before: own.get(name) || undefined },
  );
}
