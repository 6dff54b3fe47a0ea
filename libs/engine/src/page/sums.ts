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

/** A row's look and its first words, by which a total is known on other pages. */
export function likenessOf(row: Element[], texts = cellTexts(row)): string {
  return `${lookOf(row)} ${texts.find((text) => /\p{L}/u.test(text)) ?? ''}`;
}

/** Whether the row only carries on the numbering of the two above it. */
function countsOn(rows: Element[][], index: number): boolean {
  const [own, ...above] = [0, 1, 2].map((back) => cellTexts(rows[index - back]!).map(amountOf));
  return own!.every((amount, at) => amount === 0 || above.every((other, back) => other[at] === amount - back - 1));
}

export interface Total {
  row: Element[];
  /** A row that it adds up has its look, and its first words or its amounts, so that is no mark of a total. */
  hasTwin: boolean;
}

/** The rows of a list whose every amount is the sum of those above, whatever they are called. */
export function totalsAmong(rows: Element[][]): Total[] {
  const [since, all]: [number[], number[]] = [[], []];
  const [looks, likenesses, values] = [new Set<string>(), new Set<string>(), new Set<string>()];
  let count = 0;
  return rows.flatMap((row, index) => {
    const texts = cellTexts(row);
    const amounts = texts.map(amountOf);
    const addsUp = (amount: number, at: number): boolean => amount === 0 || amount === since[at] || amount === all[at];
    if (count > 1 && amounts.some(Boolean) && amounts.every(addsUp)) {
      const before = rows[index - 1]!;
      // The sum of a single amount is only that amount again, as two records may well have.
      const hasTwin = likenesses.has(likenessOf(row, texts)) || values.has(`${lookOf(row)} ${amounts.join()}`);
      // In a striped list every row looks unlike the one before it.
      const isStripe = hasTwin || (looks.has(lookOf(row)) && countsOn(rows, index));
      // The third of 1, 2 and 3 is a sum too, so two more signs are needed.
      const signs = [
        !isStripe && [rows[0]!, before].every((other) => lookOf(other) !== lookOf(row)),
        index === rows.length - 1,
        texts.includes('') && !cellTexts(before).includes(''),
        amounts.some((amount) => /\d\d[1-9]/.test(String(amount))),
      ];
      if (signs.filter(Boolean).length > 1) {
        since.length = 0;
        return { row, hasTwin };
      }
    }
    amounts.forEach((amount, at) => {
      since[at] = (since[at] ?? 0) + amount;
      all[at] = (all[at] ?? 0) + amount;
    });
    if (amounts.some(Boolean)) {
      looks.add(lookOf(row));
      likenesses.add(likenessOf(row, texts));
      values.add(`${lookOf(row)} ${amounts.join()}`);
    }
    count++;
    return [];
  });
}
