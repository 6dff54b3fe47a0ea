import { count } from './marks.js';
import type { Move, Stop } from './types.js';

/** A move that has not been made yet. */
export interface Lead {
  from: Stop;
  move: Move;
  /** What a look at the page behind it added to its promise; undefined until then. */
  bonus?: number;
}

const LEADS_PER_PAGE = 60;
const MAX_DEPTH = 12;

/** The moves still to try, best first. */
export class Frontier {
  private leads: Lead[] = [];
  private readonly taken = new Set<string>();
  /** How often each kind of move has been made from each stop. */
  private readonly tries = new Map<Stop, Map<string, number>>();

  add(from: Stop, moves: Move[]): void {
    this.taken.add(from.url);
    if (from.depth >= MAX_DEPTH) return;
    const best = moves.toSorted((a, b) => b.promise - a.promise).slice(0, LEADS_PER_PAGE);
    this.leads.push(...best.map((move) => ({ from, move })));
  }

  ranked(): Lead[] {
    this.leads = this.leads.filter(({ move }) => !this.taken.has(move.key));
    return this.leads.sort((a, b) => this.priorityOf(b) - this.priorityOf(a));
  }

  /** Gives the same link on the nearest page that has it, if its address is all that matters. */
  take(lead: Lead): Lead {
    const { from, move } = lead;
    this.taken.add(move.key);
    const tries = this.tries.get(from) ?? new Map<string, number>();
    this.tries.set(from, tries.set(kindOf(move), (tries.get(kindOf(move)) ?? 0) + 1));
    if (!move.address || from.marks.some(({ trace }) => !trace?.length)) return lead;
    const alike = this.leads.filter((other) => other.move.key === move.key && other.move.about === move.about);
    return alike.reduce((nearest, other) => (other.from.depth < nearest.from.depth ? other : nearest), lead);
  }

  drop({ move }: Lead): void {
    this.taken.add(move.key);
  }

  private priorityOf({ from, move, bonus = 0 }: Lead): number {
    const progress = 22 * count(from.marks, 'input') + 6 * count(from.marks, 'word') + 12 * from.finding.scent;
    // A blind link is no better for being on a page that an input led to.
    const weight = move.promise < 25 ? 0.3 : 1;
    const repeats = this.tries.get(from)?.get(kindOf(move)) ?? 0;
    const depth = move.permit?.isPaging ? Math.min(from.depth, 2) : from.depth;
    return move.promise + bonus + weight * progress - 5 * depth - 8 * repeats;
  }
}

function kindOf({ gestures, marks, promise }: Move): string {
  return `${gestures[0]?.op} ${marks.map(({ name }) => name).join()} ${Math.round(promise / 15)}`;
}
