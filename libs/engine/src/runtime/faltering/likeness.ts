import type { Cells } from '#recipes';
import { shapeOf } from '../checks/shape.js';
import { OTHER_UNIT } from '../checks/signs.js';
import { median } from '../checks/values.js';
import type { Doubt } from '../doubts.js';

export interface Column {
  name: string;
  /** Every row had it when the tool was built. */
  isRequired: boolean;
}

type Unlikeness = Omit<Doubt, 'mark'>;
type Cell = Cells[number];

/** Fewer rows are alike in anything by chance. */
const SEVERAL = 3;

const isThere = (cell: Cell): boolean => cell !== undefined;
const isFilled = (cell: Cell): boolean => cell !== undefined && cell !== null && cell !== '';

function lack(some: Cell[], others: Cell[], { name, isRequired }: Column): Unlikeness | undefined {
  const isOneSided = (has: (cell: Cell) => boolean): boolean => !others.some(has) && some.every(has);
  if (!isOneSided(isThere) && !isOneSided(isFilled)) return undefined;
  const isProved = isRequired && isOneSided(isThere) && Math.min(some.length, others.length) >= SEVERAL;
  return {
    what: `one page has "${name}" in every row, and its neighbour in none`,
    ...(isProved && { weight: 'proved' }),
  };
}

function sizesOf(cells: Cell[]): number[] {
  return cells.filter((cell): cell is number => typeof cell === 'number' && cell !== 0).map(Math.abs);
}

/** A change of unit also gains or loses the decimals. In a list that is sorted by size, only a leap proves it. */
function otherUnit(large: number[], small: number[], { name }: Column): Unlikeness | undefined {
  const grain = small.every(Number.isInteger) ? 100 : 1;
  const isRound = (number: number): boolean => number % grain === 0;
  if (large.length === 0 || !large.every(isRound) || small.every(isRound)) return undefined;
  if (median(large) < median(small) * OTHER_UNIT) return undefined;
  const isInOrder = (numbers: number[], way: number): boolean =>
    numbers.every((number, at) => at === 0 || (number - numbers[at - 1]!) * way >= 0);
  const isSorted = [1, -1].some((way) => isInOrder(large, way) && isInOrder(small, way));
  const gap = large.reduce((a, b) => Math.min(a, b)) / small.reduce((a, b) => Math.max(a, b));
  const isProved = Math.min(large.length, small.length) >= SEVERAL && gap > (isSorted ? OTHER_UNIT : 1);
  return { what: `"${name}" has another unit on one page than on its neighbour`, weight: isProved ? 'proved' : 'rare' };
}

function otherForm(some: Cell[], others: Cell[], { name }: Column): Unlikeness | undefined {
  const formOf = (cell: Cell): string => (typeof cell === 'string' ? shapeOf(cell) : typeof cell);
  const isOfOneForm = (cells: Cell[]): boolean =>
    cells.every((cell) => isFilled(cell) && formOf(cell) === formOf(cells[0]));
  if (formOf(some[0]) === formOf(others[0]) || !isOfOneForm(some) || !isOfOneForm(others)) return undefined;
  return { what: `"${name}" has another form on one page than on its neighbour` };
}

/** How two neighbouring pages of a list differ as wholes. Data seldom changes its nature exactly where a page ends. */
export function unlikeness(before: Cells[], after: Cells[], columns: Column[]): Unlikeness | undefined {
  if (before.length < SEVERAL || after.length === 0) return undefined;
  const found = columns.flatMap((column, at) => {
    const [a, b] = [before.map((cells) => cells[at]), after.map((cells) => cells[at])];
    const [sizesA, sizesB] = [sizesOf(a), sizesOf(b)];
    return (
      lack(a, b, column) ??
      lack(b, a, column) ??
      otherUnit(sizesA, sizesB, column) ??
      otherUnit(sizesB, sizesA, column) ??
      otherForm(a, b, column) ??
      []
    );
  });
  return found.find(({ weight }) => weight === 'proved') ?? found[0];
}
