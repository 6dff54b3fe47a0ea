import type { Element } from 'domhandler';
import { selectAll } from '#recipes';
import type { Exchange } from '../../net/types.js';
import { childrenOf, lineage, siblingBefore } from '../../page/dom.js';
import { tryingPermit } from '../../paging/trying.js';
import { isPagerForm, turnsOn, type Turn } from '../../paging/turns.js';
import { unique } from '../../values/text.js';
import type { Move, Outlook } from '../types.js';

const TURNS_TRIED = 2;
const FEWEST_ROWS = 3;
const PROMISE = { withInputs: 36, plain: 28, blind: 20, scroll: 16 };

function holdsRows(element: Element): boolean {
  return [element, ...selectAll('*', element)].some((holder) => {
    const names = childrenOf(holder).map(({ name }) => name);
    return names.filter((name) => name === names.at(-1) && !/^(a|option|br|td|th)$/.test(name)).length >= FEWEST_ROWS;
  });
}

/** The rows are not known yet, so a control stands outside them if it follows a repetition and is itself no part of one. */
function followsRows(turn: Turn, all: Turn[]): boolean {
  const isRepeated =
    all.filter(({ caption, kind }) => caption === turn.caption && kind === turn.kind).length >= FEWEST_ROWS;
  const before = lineage(turn.element)
    .slice(0, 4)
    .flatMap((element) => siblingBefore(element) ?? []);
  return !isRepeated && before.some(holdsRows);
}

/** Ways to the later pages of a list, where the sample may be. `passed` is the traffic that led here. */
export function turnMoves({ screen, clues, unused, marks }: Outlook, passed: Exchange[], hasStalled: boolean): Move[] {
  const { page } = screen;
  const held = marks.flatMap(({ kind, sent }) => (kind === 'input' && sent ? [[sent]] : []));
  const isSought = unused.length === 0 && clues.task.sample.length > 0;
  const all = turnsOn(page, undefined, held).filter(
    ({ kind, element }) => kind !== 'address' && screen.isVisible(element),
  );
  const isEvident = (turn: Turn): boolean =>
    turn.kind === 'script' || (turn.kind === 'link' ? turn.positions.length > 0 : isPagerForm(turn));
  const turns = all.filter((turn) => turn.isPlain || (isSought && isEvident(turn) && followsRows(turn, all)));
  // A form's page does not tell its own number, but the way back comes before the way on.
  const ordered = turns[0]?.kind === 'form' && !turns[0].isPlain ? turns.slice(0, TURNS_TRIED).reverse() : turns;
  const moves = unique(ordered, ({ request, caption }) => JSON.stringify(request ?? caption))
    .slice(0, TURNS_TRIED)
    .map((turn, rank): Move => {
      const { element, kind, request, caption, isPlain } = turn;
      const isBlind = kind === 'script' && !isPlain;
      const promise = isBlind ? PROMISE.blind : isSought && held.length > 0 ? PROMISE.withInputs : PROMISE.plain;
      return {
        key: kind === 'link' ? request!.url.href : JSON.stringify([request ?? [page.url, caption, page.text.length]]),
        about:
          kind === 'link'
            ? `the link "${caption.slice(0, 40) || request!.url.pathname}"`
            : `a click on "${caption.slice(0, 40)}"`,
        gestures: [{ op: 'click', element }],
        ...(kind === 'link' && { otherwise: [{ op: 'goto', url: request!.url.href }] }),
        promise: promise - rank * 10,
        marks: [],
        permit: { isPaging: true, ...(isBlind && tryingPermit(passed, clues.data)) },
        mayBeAsked: kind === 'form',
      };
    });
  const mayGrow = isSought && !hasStalled && turns.length === 0 && page.text.includes('<script');
  if (!mayGrow || !selectAll('body', page.html).some(holdsRows)) return moves;
  const key = JSON.stringify(['scroll', page.url, page.text.length]);
  const permit = { isPaging: true };
  return [
    { key, about: 'scrolling to the end', gestures: [{ op: 'scroll' }], promise: PROMISE.scroll, marks: [], permit },
  ];
}
