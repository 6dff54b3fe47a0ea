import { lineage } from '../page/dom.js';
import { optionId } from '../questions/option-id.js';
import type { Option } from '../questions/types.js';
import { kindOf } from '../values/kinds.js';
import { groupBy, groupedBy } from '../values/text.js';
import type { Move } from './types.js';

/** An option of a question about the way: one move, or a menu of them. */
export interface Offer extends Option {
  moves: Move[];
}

const MENU_SIZE = 4;
/** With less promise, nothing in the task speaks for a move. */
const BLIND = 20;
const NAMES_SHOWN = 4;

export function offerOf(move: Move): Offer {
  const label = move.about
    .replace(/^the /, 'Follow the ')
    .replace(/^a click on/, 'Click')
    .replace(/^(\w+) in /, 'Enter the input $1 in ');
  return { id: optionId('do', move.about), label, moves: [move] };
}

/** Controls of one kind that stand side by side, each perhaps in an item of its own. */
function menusAmong(moves: Move[]): Move[][] {
  const blind = moves.filter(({ control, promise }) => control && promise < BLIND);
  return groupedBy(blind, ({ control }) => kindOf(control!)).flatMap((alike) => {
    const below = groupBy(
      alike.flatMap(({ control }) => lineage(control!)),
      (element) => element,
    );
    return groupedBy(alike, ({ control }) => lineage(control!).find((each) => below.get(each)!.length >= MENU_SIZE));
  });
}

function menuOf(moves: Move[]): Offer {
  const names = moves.map(({ about }) => /".*"/.exec(about)?.[0] ?? about);
  const rest = moves.length > NAMES_SHOWN ? ` and ${moves.length - NAMES_SHOWN} more` : '';
  const label = `Choose among ${names.slice(0, NAMES_SHOWN).join(', ')}${rest}`;
  return { id: optionId('menu', names.join()), label, moves };
}

/** Where the moves do not fit into `room`, each menu that nothing speaks for, such as one of time zones, is one offer. */
export function offersOf(moves: Move[], room: number): Offer[] {
  if (moves.length <= room) return moves.map(offerOf);
  const menus = menusAmong(moves).filter(({ length }) => length >= MENU_SIZE && length < moves.length);
  return moves.flatMap((move) => {
    const menu = menus.find((each) => each.includes(move));
    return !menu ? offerOf(move) : menu[0] === move ? menuOf(menu) : [];
  });
}
