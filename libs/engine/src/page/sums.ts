import type { Element } from 'domhandler';
import { tableCells, textOf } from '#recipes';
import { childrenOf } from './dom.js';

/** A row's tag and names, and those of its cells. A link or a badge deeper down is data. */
export function lookOf(row: Element[]): string {
  const parts = row.length > 1 ? row : [row[0]!, ...childrenOf(row[0]!)];
  return parts.map(({ name, attribs }) => `${name} ${attribs.class ?? ''} ${attribs.colspan ?? ''}`).join();
}

export function cellTexts(row: Element[]): string[] {
  const [first] = row as [Element];
  const cells =
    first.name === 'tr' ? tableCells(first).map(({ cell }) => cell) : row.length > 1 ? row : childrenOf(first);
  return cells.map((cell) => textOf(cell));
}

/** In hundredths or whatever unit a column is written in, since only its sums are compared. */
function amountOf(text: string): number {
  return /^[^\d(]{0,4}\d[\d.,:\s]*\D{0,8}$/.test(text) ? Number(text.replace(/\D/g, '')) : 0;
}

/** The rows of a list whose every amount is the sum of those above, whatever they are called. */
export function totalsAmong(rows: Element[][]): Element[][] {
  const [since, all]: [number[], number[]] = [[], []];
  let count = 0;
  return rows.filter((row, index) => {
    const texts = cellTexts(row);
    const amounts = texts.map(amountOf);
    const addsUp = (amount: number, at: number): boolean => amount === 0 || amount === since[at] || amount === all[at];
    if (count > 1 && amounts.some(Boolean) && amounts.every(addsUp)) {
      const before = rows[index - 1]!;
      // The third of 1, 2 and 3 is a sum too, so two more signs are needed.
      const signs = [
        [rows[0]!, before].every((other) => lookOf(other) !== lookOf(row)),
        index === rows.length - 1,
        texts.includes('') && !cellTexts(before).includes(''),
        amounts.some((amount) => /\d\d[1-9]/.test(String(amount))),
      ];
      if (signs.filter(Boolean).length > 1) {
        since.length = 0;
        return true;
      }
    }
    amounts.forEach((amount, at) => {
      since[at] = (since[at] ?? 0) + amount;
      all[at] = (all[at] ?? 0) + amount;
    });
    count++;
    return false;
  });
}
