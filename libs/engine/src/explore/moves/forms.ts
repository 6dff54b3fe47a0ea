import type { Element } from 'domhandler';
import { encodeForm, isDisabled, selectAll } from '#recipes';
import { NEUTRAL_BUTTONS, READING_BUTTONS, SEARCH_FORMS } from '../../lexicon/controls.js';
import { containing, openingWith } from '../../lexicon/match.js';
import { isCommandAddress, namesWrite, segmentsOf } from '../../net/safety.js';
import { lineage } from '../../page/dom.js';
import { captionOf, isMarkedAsWrite, mayWrite, type Screen } from '../../page/screen.js';
import { groupedBy } from '../../values/text.js';
import { hasMark, type Gesture, type Move, type Outlook } from '../types.js';
import { entriesFor, isEditor, isTextField, SEARCH_HINT, type Entry } from './entries.js';

const TYPED = ['text', 'search', 'number', 'date', 'url', 'tel', 'email', 'radio', 'checkbox'];
const FIELDS = `input:not([type]), ${TYPED.map((type) => `input[type="${type}"]`).join(', ')}, select, textarea, [contenteditable="true"]`;
const BUTTONS = 'button, input[type="submit"], input[type="button"], input[type="image"], [role="button"]';
const ALTERNATIVES = 4;
const MOST_SEARCH_FIELDS = 8;

function formOf(field: Element): Element | undefined {
  return lineage(field).find(({ name }) => name === 'form');
}

function isSubmit({ name, attribs: { type } }: Element): boolean {
  return type === 'submit' || type === 'image' || (name === 'button' && type === undefined);
}

function buttonsFor(field: Element, screen: Screen): Element[] {
  const form = formOf(field);
  const sends = (button: Element): boolean =>
    openingWith(READING_BUTTONS).test(captionOf(button)) || openingWith(NEUTRAL_BUTTONS).test(captionOf(button));
  if (form) return screen.visible(BUTTONS, form).filter((button) => isSubmit(button) || sends(button));
  const nearby = lineage(field)
    .slice(1, 7)
    .map((holder) => screen.visible(BUTTONS, holder).filter((button) => !formOf(button) && sends(button)));
  return nearby.find((buttons) => buttons.length > 0) ?? [];
}

/** The nearest after the field, unless only another says that it searches. */
function chooseButton(field: Element, screen: Screen): Element | undefined {
  const cost = (button: Element): number => {
    const distance = screen.positionOf(button) - screen.positionOf(field);
    const caption = captionOf(button);
    return (
      (distance < 0 ? 1000 - distance : distance) +
      (openingWith(READING_BUTTONS).test(caption) ? 0 : openingWith(NEUTRAL_BUTTONS).test(caption) ? 50 : 2000)
    );
  };
  return buttonsFor(field, screen)
    .filter((button) => !mayWrite(button))
    .sort((a, b) => cost(a) - cost(b))[0];
}

function actionOf(form: Element | undefined, screen: Screen): URL {
  const action = form?.attribs.action ?? '';
  return new URL(URL.canParse(action, screen.page.url) ? action : '', screen.page.url);
}

function isSearch(fields: Element[], button: Element | undefined, screen: Screen): boolean {
  const form = formOf(fields[0]!);
  const { id, name, class: classes, action } = form?.attribs ?? {};
  return (
    (button !== undefined && openingWith(READING_BUTTONS).test(captionOf(button))) ||
    lineage(fields[0]!).some((at) => at.name === 'search' || at.attribs.role === 'search') ||
    containing(SEARCH_FORMS).test([id, name, classes, action].join(' ')) ||
    fields.some((field) => isTextField(field) && SEARCH_HINT.test(screen.hintsOf(field)))
  );
}

/** A few short fields, and nothing in which to write at length or to leave an address. */
function isMadeLikeSearch(form: Element, screen: Screen): boolean {
  const isPersonal =
    screen.visible('textarea, [contenteditable], input:is([type="email"], [type="tel"])', form).length > 0;
  return !isPersonal && screen.visible(FIELDS, form).length <= MOST_SEARCH_FIELDS;
}

/** A form that is for signing in, uploading or saving is not touched at all. */
function isOffLimits(field: Element, button: Element | undefined, { screen, clues }: Outlook): boolean {
  const form = formOf(field);
  if (!form) return false;
  const action = actionOf(form, screen);
  const isPost = form.attribs.method?.toLowerCase() === 'post';
  return (
    screen.visible('input[type="password"], input[type="file"]', form).length > 0 ||
    action.origin !== clues.task.site ||
    ('action' in form.attribs && isCommandAddress(action, clues.data)) ||
    (!button && buttonsFor(field, screen).length > 0) ||
    (isMarkedAsWrite(form) && !isSearch([field], button, screen)) ||
    (isPost && !isSearch([field], button, screen) && !isMadeLikeSearch(form, screen)) ||
    (!isSearch([field], button, screen) && namesWrite(segmentsOf(form.attribs.action ?? '').at(-1) ?? ''))
  );
}

function describe(entries: Entry[], screen: Screen): string {
  const nameOf = ({ field }: Entry): string => screen.labelOf(field) || field.attribs.name || field.name;
  return entries.map((entry) => `${entry.mark.name} in the field "${nameOf(entry).slice(0, 40)}"`).join(' and ');
}

function moveFor(chosen: Entry[], outlook: Outlook): Move[] {
  const { screen } = outlook;
  const entries = chosen.toSorted((a, b) => screen.positionOf(a.field) - screen.positionOf(b.field));
  const fields = entries.map(({ field }) => field);
  const last = fields.at(-1)!;
  const form = formOf(last);
  const button = chooseButton(last, screen);
  if (isOffLimits(last, button, outlook)) return [];
  const searches = isSearch(fields, button, screen);
  // Without a form, Enter in a field of unknown purpose may add an item to a list.
  if (!searches && !form && !button && fields.some(isTextField) && chosen[0]!.promise < 70) return [];

  const sending: Gesture[] = [];
  // An editor's list of completions may lie over the button.
  if (button && isEditor(last)) sending.push({ op: 'press', key: 'Escape' });
  if (button) sending.push({ op: 'click', element: button });
  else if (form?.attribs.action && isTextField(last)) sending.push({ op: 'press', key: 'Enter' });
  const entering = entries.flatMap(({ gestures }) => gestures);
  const hidden = form ? selectAll('input[type="hidden"]', form).map(({ attribs }) => attribs.value) : [];
  const where = form?.attribs.action ? actionOf(form, screen).pathname : new URL(screen.page.url).pathname;
  const entered = entering.map((gesture) => ('value' in gesture ? gesture.value : ''));
  const held = outlook.marks.map(({ name }) => name);
  const move: Move = {
    key: JSON.stringify([
      where,
      describe(entries, screen),
      entered,
      held,
      hidden.filter((value) => (value?.length ?? 0) < 10),
    ]),
    about: describe(entries, screen),
    gestures: [...entering, ...sending],
    otherwise: button && isTextField(last) && searches ? [...entering, { op: 'press', key: 'Enter' }] : undefined,
    promise: chosen[0]!.promise + 8 * (chosen.length - 1),
    marks: entries.flatMap(({ mark, more = [] }) => [mark, ...more]),
    permit: searches ? { search: entries.map(({ mark }) => mark.sent!) } : undefined,
    leavesOpen: sending.length === 0,
    mayBeAsked: entries.some(({ mark }) => mark.kind === 'input') && (!form || isMadeLikeSearch(form, screen)),
    isSoleForm:
      form !== undefined &&
      entries.every(({ mark }) => mark.kind === 'input') &&
      screen.visible(FIELDS).every((field) => fields.includes(field)),
  };
  return [move];
}

/** The first entry, and the likeliest for each other input in a field of its own. */
function completed(first: Entry, entries: Entry[]): Entry[] {
  const chosen = [first];
  for (const entry of entries) {
    const clashes = chosen.some(
      ({ field, mark, more = [] }) => field === entry.field || hasMark([mark, ...more], 'input', entry.mark.name),
    );
    const isAlike = !first.pattern || !entry.pattern || first.pattern === entry.pattern;
    if (!clashes && isAlike && entry.mark.kind === 'input') chosen.push(entry);
  }
  return chosen;
}

/** A search box that is folded away cannot be typed in, but its form's address can be opened. */
function foldedSearches(fields: Element[], outlook: Outlook): Move[] {
  const { screen } = outlook;
  const named = fields.filter((field) => field.attribs.name && field.name === 'input' && isTextField(field));
  return groupedBy(named, formOf).flatMap((group) => {
    const form = formOf(group[0]!);
    if (!form?.attribs.action || /post/i.test(form.attribs.method ?? '')) return [];
    const boxes = group.filter(
      (field) => isSearch([field], undefined, screen) && !isOffLimits(field, undefined, outlook),
    );
    if (boxes.length === 0) return [];
    const fixed = selectAll('input[type="hidden"][name]', form).map(({ attribs }): [string, string] => [
      attribs.name!,
      attribs.value ?? '',
    ]);
    // The filters beside a search box are entered together, where each is named as its input is.
    const fitting = entriesFor(group, outlook).filter(({ mark }) => !mark.isLoose && !mark.isGuess);
    const together = fitting[0] ? [completed(fitting[0], fitting)] : [];
    const alone = boxes.flatMap((field) => entriesFor([field], outlook).map((entry) => [entry]));
    return [...alone, ...together].map((entries): Move => {
      const marks = entries.map(({ mark }) => mark);
      const entered = entries.map(({ field, mark }): [string, string] => [field.attribs.name!, mark.sent!]);
      const url = actionOf(form, screen);
      url.search = encodeForm([...fixed, ...entered]);
      const gestures: Gesture[] = [{ op: 'goto', url: url.href }];
      return {
        key: url.href,
        about: `${marks.map(({ name }) => name).join(' and ')} in a hidden search box`,
        gestures,
        promise: entries[0]!.promise + 8 * (entries.length - 1) - 15,
        marks,
      };
    });
  });
}

export function formMoves(outlook: Outlook): Move[] {
  const { screen } = outlook;
  const fields = selectAll(FIELDS, screen.page.html).filter(
    (each) => !isDisabled(each) && !('readonly' in each.attribs),
  );
  const groups = new Map<Element | undefined, Element[]>();
  for (const field of fields.filter((each) => screen.isVisible(each))) {
    const group = groups.get(formOf(field)) ?? [];
    group.push(field);
    groups.set(formOf(field), group);
  }
  const moves = [...groups.values()].flatMap((group) => {
    const entries = entriesFor(group, outlook);
    // A date is tried in each of its patterns.
    const dated = entries.find(({ pattern }) => pattern);
    const isTried = ({ field, mark }: Entry, at: number): boolean =>
      at < ALTERNATIVES || (field === dated?.field && mark.name === dated.mark.name);
    return entries.filter(isTried).flatMap((entry) => {
      const together = completed(entry, entries);
      return [...moveFor(together, outlook), ...(together.length > 1 ? moveFor([entry], outlook) : [])];
    });
  });
  return [
    ...moves,
    ...foldedSearches(
      fields.filter((each) => !screen.isVisible(each)),
      outlook,
    ),
  ];
}

/** Ways to send what a move entered and left open. */
export function sendingMoves({ key, about, gestures, permit }: Move, { screen }: Outlook): Move[] {
  const base = { marks: [], permit, finishes: true };
  const wasTyped = gestures.at(-1)?.op === 'fill';
  const buttons = screen
    .visible(BUTTONS)
    .filter((each) => openingWith(READING_BUTTONS).test(captionOf(each)) && !mayWrite(each));
  const clicks = buttons.slice(0, 2).map((element): Move => {
    const caption = captionOf(element);
    return {
      ...base,
      key: `${key} ${caption}`,
      about: `the button "${caption}"`,
      gestures: [{ op: 'click', element }],
      promise: 45,
    };
  });
  const enter: Move = {
    ...base,
    key: `${key} Enter`,
    about: `Enter after ${about}`,
    gestures: [{ op: 'press', key: 'Enter' }],
    promise: 58,
  };
  return wasTyped && permit ? [enter, ...clicks] : clicks;
}
