import type { Element } from 'domhandler';
import { isDisabled, selectAll, textOf, queryOf } from '#recipes';
import { SEARCH_LINKS, SIDE_LINKS } from '../../lexicon/controls.js';
import { CURRENT_CLASSES } from '../../lexicon/markup.js';
import { anyOf, startingWith, withWord } from '../../lexicon/match.js';
import { ORDER_WORDS } from '../../lexicon/tasks.js';
import { mayChangeSomething, soundsLikeWrite } from '../../net/safety.js';
import { addressOf, lineage, siblingBefore } from '../../page/dom.js';
import type { Link } from '../../page/row-links.js';
import { sameText, unique, wordsOf } from '../../values/text.js';
import { holdsWord, isSamePath, piecesOf, spelling } from '../addresses.js';
import { contentWords, shareIn, type Clues } from '../clues.js';
import { captionOf, isMarkedAsWrite, mayWrite } from '../../page/screen.js';
import { hasMark, inputMark, type Gesture, type Mark, type Move, type Outlook } from '../types.js';
import { inputInRowOf, kindOfLink, listActionsAmong, onlyWithLeave, rowActionsAmong } from './row-links.js';

const DOWNLOAD = /\.(pdf|zip|gz|tgz|xz|tar|csv|xlsx?|docx?|png|jpe?g|gif|svg|mp[34]|json|xml|rss|atom|txt|ics)$/i;
const OPENS_ROW = 58;
const CURRENT_CLASS = new RegExp(`(^|\\s)(is-)?(${anyOf(CURRENT_CLASSES)})(\\s|$)`);

/** The label without a count before or after it, as in "19 Closed" and "Drafts (55)". */
export function isLabelled(label: string, value: string): boolean {
  const bare = [label.replace(/\s*[([]\d[^)\]]*[)\]]$/, ''), label.replace(/^[\d,.]+k?\s+|\s+[\d,.]+k?$|^#/g, '')];
  return [label, ...bare].some((each) => sameText(each, value));
}

/** The links that stay on the site and are safe to follow. */
export function safeLinks({ screen, clues }: Pick<Outlook, 'screen' | 'clues'>, root?: Element): Link[] {
  const anchors = root?.name === 'a' ? [root] : selectAll('a[href]', root ?? screen.page.html);
  return anchors.flatMap((element) => {
    const url = addressOf(element, screen.page);
    if (url?.origin !== clues.task.site || DOWNLOAD.test(url.pathname) || 'download' in element.attribs) return [];
    const label = captionOf(element);
    const isData = clues.data.some((value) => isLabelled(label, value));
    const isCommand = !isData && label.split(' ').length <= 3 && soundsLikeWrite(label);
    const isUnsafe = isCommand || isMarkedAsWrite(element) || mayChangeSomething(url, isData ? '' : label, clues.data);
    return isUnsafe || isDisabled(element) ? [] : { element, url, label };
  });
}

/** What opens the closed menu that an element is in. */
export function openerOf(element: Element, { screen }: Outlook): Element | undefined {
  const line = lineage(element).slice(1, 7);
  const closed = line.find(({ name, attribs }) => name === 'details' && !('open' in attribs));
  const holder = closed ?? line.find((ancestor) => screen.isVisible(ancestor));
  if (!holder) return undefined;
  const [toggle] = screen.visible('summary, button, [aria-haspopup], [aria-expanded], [role="button"]', holder);
  const opener = toggle ?? holder;
  return captionOf(opener).length > 2000 || (toggle && mayWrite(toggle)) ? undefined : opener;
}

function weighInputs({ url, label }: Link, { unused, clues, screen }: Outlook): { promise: number; marks: Mark[] } {
  const weighed = unused.flatMap((input) => {
    const inAddress = spelling(url.href, input.example);
    const isNamed = isLabelled(label, input.example);
    const isMentioned = label.length < input.example.length + 20 && holdsWord(label, input.example);
    const byLabel = isNamed ? 80 : isMentioned && screen.page.url !== url.href ? 45 : 0;
    const byAddress = inAddress === 'whole' ? 70 : inAddress ? 35 : 0;
    // A label's id is best read from a page that no other input has narrowed yet.
    const precedence = isNamed && !inAddress && unused.length > 1 ? 16 : 0;
    // A tag and a category may have the same label.
    const byKind = isNamed ? 4 * shareIn(wordsOf(input.name), piecesOf(url.href).flatMap(wordsOf)) : 0;
    const promise = Math.max(byLabel, byAddress) + Math.min(byLabel, byAddress) / 5 + precedence + byKind;
    // A word to search for is in many a title by chance.
    return promise > 0 ? { promise: promise - (clues.isQuery(input) ? 40 : 0), mark: inputMark(input) } : [];
  });
  const promise = Math.max(0, ...weighed.map((each) => each.promise)) + 10 * Math.max(0, weighed.length - 1);
  return { promise, marks: weighed.map(({ mark }) => mark) };
}

/** A filter that is on already, or whose link would lift it. */
function isInForce({ element, url }: Link, word: string, here: URL): boolean {
  const isCurrent = lineage(element)
    .slice(0, 2)
    .some(({ attribs }) => 'aria-current' in attribs || CURRENT_CLASS.test(attribs.class ?? ''));
  const added = piecesOf(url.href).filter((piece) => !piecesOf(here.href).includes(piece));
  const spellsWord = shareIn(contentWords(word), added.flatMap(wordsOf)) > 0;
  return isCurrent || (!spellsWord && added.some((piece) => /=(all|any)$/i.test(piece)));
}

/** The words of the task that a link narrows the rows by. "Yes" and "No" take theirs from their list's heading. */
function qualifierOf({ element, label }: Link, clues: Clues): string | undefined {
  const line = lineage(element).slice(1, 4);
  const onlySorts = line.some(({ name, attribs }) => name === 'th' && attribs.scope !== 'row');
  if (onlySorts && !withWord(ORDER_WORDS).test(clues.task.text)) return undefined;
  if (!isLabelled(label, 'yes') && !isLabelled(label, 'no')) return clues.qualifierIn(label);
  const list = line.find(({ name }) => name === 'ul' || name === 'ol');
  const heading = list && siblingBefore(list);
  return heading && clues.qualifierIn(textOf(heading));
}

function weigh(link: Link, outlook: Outlook, here: URL): Pick<Move, 'promise' | 'marks' | 'finishes'> {
  const { clues, marks: held, wantsRecord, finding } = outlook;
  const { url, label } = link;
  const isFilter = isSamePath(url, here);
  const byInputs = weighInputs(link, outlook);
  const words = contentWords(label);
  const inAddress = shareIn(contentWords(piecesOf(url.href).at(-1) ?? ''), clues.words);
  const isInTooltip = shareIn(contentWords(link.element.attribs.title ?? ''), clues.words) >= 1 / 2;
  const byWords = startingWith(SIDE_LINKS).test(label)
    ? 0
    : 6 + 24 * Math.max(shareIn(words, clues.words), Number(isInTooltip)) + 8 * inAddress;
  const isSample = clues.sampleTexts.some((text) => text.length > 3 && sameText(text, label));
  if (byInputs.marks.length > 0) {
    const fit = isFilter === wantsRecord ? 0 : 8;
    const promise = Math.max(byWords, byInputs.promise + fit + (isSample && wantsRecord ? 20 : 0));
    return { promise, marks: byInputs.marks, finishes: wantsRecord };
  }
  const namesInput = clues.inputs.some(
    ({ example }) => isLabelled(label, example) || (spelling(url.href, example) && !spelling(here.href, example)),
  );
  if (wantsRecord && (isSample || namesInput)) return { promise: namesInput ? 75 : 55, marks: [], finishes: true };
  // A hit's title may say more than what was searched for.
  const isHit = [...queryOf(here).values()].some(
    (sought) => clues.inputs.some(({ example }) => example === sought) && holdsWord(label, sought),
  );
  if (wantsRecord && isHit && !isFilter) return { promise: 72, marks: [], finishes: true };
  const qualifier = qualifierOf(link, clues);
  const staysHere = isFilter ? url.search !== '' : url.pathname.startsWith(here.pathname.replace(/\/?$/, '/'));
  if (qualifier && isInForce(link, qualifier, here)) return { promise: 5, marks: [] };
  if (qualifier && staysHere && !hasMark(held, 'word', qualifier) && (url.search !== '' || !finding.isWhole)) {
    return { promise: isFilter ? 66 : 40, marks: [{ kind: 'word', name: qualifier }] };
  }
  const isSearch = outlook.unused.length > 0 && withWord(SEARCH_LINKS).test(label);
  return { promise: Math.max(byWords, isSearch ? 26 : 0, namesInput ? 45 : 0), marks: [] };
}

function gesturesFor(link: Link, marks: Mark[], outlook: Outlook): Pick<Move, 'gestures' | 'otherwise'> {
  const { element, url } = link;
  const open: Gesture[] = [{ op: 'goto', url: url.href }];
  const click: Gesture = { op: 'click', element };
  if (outlook.screen.isVisible(element)) return { gestures: [click], otherwise: open };
  // Only a click shows the compiler that the site knows this label by an id.
  const needsLabel = marks.some(({ kind, sent }) => kind === 'input' && !spelling(url.href, sent!));
  const opener = needsLabel ? openerOf(element, outlook) : undefined;
  return opener ? { gestures: [{ op: 'click', element: opener }, click], otherwise: open } : { gestures: open };
}

export function linkMoves(outlook: Outlook): Move[] {
  const { screen, marks: held } = outlook;
  const here = new URL(screen.page.url);
  const links = safeLinks(outlook).filter(({ url }) => url.href !== here.href);
  const repeats = new Map<string, number>();
  for (const link of links) repeats.set(kindOfLink(link), (repeats.get(kindOfLink(link)) ?? 0) + 1);

  const actions = rowActionsAmong(links, outlook.clues);
  const listActions = listActionsAmong(links, here, outlook.clues);

  const moves = links.flatMap((link): Move[] => {
    const { url, label, element } = link;
    const weighed = weigh(link, outlook, here);
    const opened = outlook.wantsRecord && weighed.promise < OPENS_ROW && inputInRowOf(link, outlook.clues);
    if (actions.has(url.href) && !opened && weighed.marks.length === 0 && !weighed.finishes) return [];
    const ofRow = opened && { promise: OPENS_ROW, marks: [inputMark(opened)], finishes: true };
    const { promise, ...weight } = ofRow || weighed;
    const isAnchor = url.href.split('#')[0] === here.href.split('#')[0];
    const isRoute = /^#[!/]/.test(url.hash);
    if (promise <= 0 || (isAnchor && !isRoute && promise < 25)) return [];
    const pieces = piecesOf(url.href);
    const dropped = held.filter(({ trace }) => trace?.length && !trace.some((piece) => pieces.includes(piece)));
    // A label that recurs is a row's badge; the menu that has it once has all the other choices too.
    const isChoice = weight.marks.length > 0 && /^(option|menuitem)/.test(element.attribs.role ?? '');
    const doubts =
      (repeats.get(kindOfLink(link))! > 1 ? 6 : 0) +
      (isChoice ? -4 : screen.isVisible(element) ? 0 : 2) +
      pieces.length / 10;
    const move = {
      ...weight,
      ...gesturesFor(link, weight.marks, outlook),
      key: isAnchor || isRoute ? url.href : url.href.split('#')[0]!,
      about: `the link "${label.slice(0, 40) || url.pathname}"`,
      control: element,
      promise: promise - doubts - (ofRow || (weight.finishes && !weight.marks.length) ? 0 : 20 * dropped.length),
      address: isAnchor ? undefined : url.href,
    };
    return [
      actions.has(url.href) || (listActions.has(url.href) && !weight.finishes) ? onlyWithLeave(move, link) : move,
    ];
  });
  return unique(
    moves.sort((a, b) => b.promise - a.promise),
    ({ key }) => key,
  );
}

const shapeOf = (value: string): string => value.replace(/\d+/g, '9');

/** Where links differ in an id that looks like the example, the example's own address. */
export function guessedMoves(outlook: Outlook): Move[] {
  const all = safeLinks(outlook);
  const actions = rowActionsAmong(all, outlook.clues);
  const links = all.filter(({ url }) => !actions.has(url.href));
  return outlook.unused.flatMap((input) => {
    if (!/\d/.test(input.example) || !outlook.wantsRecord) return [];
    const sources = new Map<string, Set<string>>();
    for (const { url } of links) {
      const ids = [...(url.pathname + url.search).matchAll(/[^/=&?:]+(?=$|[/&?])/g)];
      const id = ids.findLast(([piece]) => shapeOf(piece) === shapeOf(input.example));
      if (!id) continue;
      const guess =
        url.origin +
        id.input.slice(0, id.index) +
        encodeURIComponent(input.example) +
        id.input.slice(id.index + id[0].length);
      if (spelling(guess, input.example)) sources.set(guess, (sources.get(guess) ?? new Set<string>()).add(url.href));
    }
    return [...sources]
      .filter(([, from]) => from.size > 1)
      .sort(([, a], [, b]) => b.size - a.size)
      .slice(0, 3)
      .map(([url], rank) => ({
        key: url,
        about: `the address ${new URL(url).pathname}`,
        gestures: [{ op: 'goto', url }],
        promise: 68 - rank * 10,
        marks: [inputMark(input)],
        address: url,
        isGuess: true,
        finishes: true,
      }));
  });
}
