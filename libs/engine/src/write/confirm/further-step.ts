import type { Element } from 'domhandler';
import { type Page, selectAll, textOf } from '#recipes';
import { openingWith, withWord } from '../../lexicon/match.js';
import { ASKING_HEADINGS, CONFIRMING_CONTROLS } from '../../lexicon/outcomes.js';
import { DESTROYING_VERBS } from '../../lexicon/write-forms.js';
import { lineage } from '../../page/dom.js';
import { controlsOf, hasType } from '../request.js';
import { isNewRecordAddress, isSamePlace, knownPages, wasLinked } from './addresses.js';
import type { Comparison } from './comparison.js';
import { essence, marksOf } from './tone.js';
import { isUnread } from './view.js';

/** A form that a visitor can send, or a control that offers to confirm. */
interface WayOn {
  /** The same for the same form of another record. */
  kind: string;
  target: string;
  caption: string;
  /** Something can be typed or chosen in it. */
  hasEntry: boolean;
  hidden: [name: string, value: string][];
}

/** A step has a way on, and perhaps one back and one out. A page with more is a place to work at. */
const MAX_WAYS_OF_A_STEP = 3;
const FRAME = new Set(['nav', 'aside']);

function captionOf(control: Element): string {
  return control.name === 'input' ? (control.attribs.value ?? '') : textOf(control);
}

function wayOf(form: Element, page: Page): WayOn {
  const controls = controlsOf(form, page);
  const buttons = controls.filter((each) => each.name === 'button' || hasType(each, 'submit', 'image', 'button'));
  const hidden = controls.filter((each) => hasType(each, 'hidden'));
  const { action = '' } = form.attribs;
  const target = URL.canParse(action, page.url) ? new URL(action, page.url) : new URL(page.url);
  const caption = buttons.map(captionOf).join(' ');
  const names = controls.map((each) => [each.attribs.name?.replace(/\w*\d\w*/g, '0'), hidden.includes(each)]);
  return {
    kind: JSON.stringify([caption.replace(/\d+/g, '0'), names]),
    target: target.href,
    caption,
    hasEntry: controls.some(
      (each) => ![...buttons, ...hidden].includes(each) && !hasType(each, 'checkbox', 'password'),
    ),
    hidden: hidden.map(({ attribs }) => [attribs.name ?? '', attribs.value ?? '']),
  };
}

function waysOn(page: Page): WayOn[] {
  const isOffered = (element: Element): boolean =>
    !lineage(element).some((each) => FRAME.has(each.name) || (each.name !== 'button' && isUnread(each)));
  const forms = selectAll('form[method="post" i]', page.html).filter(isOffered);
  const others = selectAll('a, button, input[type="submit" i]', page.html)
    .filter((each) => openingWith(CONFIRMING_CONTROLS).test(captionOf(each)) && isOffered(each))
    .filter((each) => !lineage(each).some((outer) => forms.includes(outer)))
    .map(captionOf);
  return [
    ...forms.map((form) => wayOf(form, page)),
    ...others.map((caption) => ({ kind: caption, target: page.url, caption, hasEntry: false, hidden: [] })),
  ];
}

/** The ways on that no page had before the write, and that are not those of each row. */
function newWays({ page, attempt }: Comparison): WayOn[] {
  const old = new Set(knownPages(attempt).flatMap((known) => waysOn(known).map(({ kind }) => kind)));
  const all = waysOn(page);
  const isOfRow = (way: WayOn): boolean =>
    all.some(
      (other) => other.kind === way.kind && String([other.target, other.hidden]) !== String([way.target, way.hidden]),
    );
  return all.filter((way) => !old.has(way.kind) && !isOfRow(way));
}

function undoes({ caption, hidden }: WayOn): boolean {
  const isDeletion = hidden.some(([name, value]) => name === '_method' && value.toLowerCase() === 'delete');
  return (
    isDeletion ||
    (openingWith(DESTROYING_VERBS).test(caption) && caption.split(' ').length <= 3 && !isConfirming(caption))
  );
}

function isConfirming(caption: string): boolean {
  return withWord(CONFIRMING_CONTROLS).test(caption);
}

/**
 * Whether the page may be a step of the write, such as one that asks to confirm it: it has a new form to send, and
 * nothing shows that the form is about something else. A record's own page can look the same, so its list settles that.
 */
export function asksToGoOn(seen: Comparison, wasRedirected: boolean): boolean {
  const { page, view, attempt } = seen;
  const showsRecord = wasRedirected && !attempt.isDestructive && seen.showsChange;
  const ways = newWays(seen).filter((way) => !(showsRecord && undoes(way)));
  if (ways.length === 0 || ways.length > MAX_WAYS_OF_A_STEP) return false;

  const marks = marksOf(attempt.sent.map(([, value]) => value));
  const carriesInput = ({ hidden }: WayOn): boolean =>
    marks.length > 0 && marks.every((mark) => hidden.some(([, value]) => essence(value).includes(mark)));
  const heading = attempt.values.reduce((rest, value) => rest.replaceAll(value, ' '), view.headings);
  const asks = seen.hasNewHeading && (withWord(ASKING_HEADINGS).test(heading) || /[?？]/.test(heading));
  if (asks || ways.some((way) => carriesInput(way) || isConfirming(way.caption))) return true;

  const saysDone = seen.said('success') !== undefined;
  if (seen.twin && (wasRedirected || seen.isAtForm)) return !saysDone && !ways.some(({ hasEntry }) => hasEntry);
  if (wasRedirected && wasLinked(page, attempt)) return false;
  if (!wasRedirected || ways.every(({ hasEntry }) => !hasEntry)) return true;
  // A further step is sent to its own address or on from there; a comment, to an address within the record's.
  const isWithinRecord = ({ target, hasEntry }: WayOn): boolean =>
    hasEntry && !isSamePlace(page.url, target) && target.startsWith(page.url.replace(/\/?([?#].*)?$/, '/'));
  return !ways.some(isWithinRecord) && !(saysDone && (ways.length > 1 || isNewRecordAddress(page, attempt)));
}
