import { ToolError } from '../errors.js';
import type { Json } from '../types.js';

type Cell = Json | undefined | ToolError;

/** What a value says, without its numbers or without its words. A flag, or a value that is not there, says nothing. */
function partOf(cell: Cell, dropped: RegExp): string {
  const isSaid = cell !== undefined && cell !== null && typeof cell !== 'boolean' && !(cell instanceof ToolError);
  return isSaid ? (typeof cell === 'string' ? cell : JSON.stringify(cell)).replace(dropped, '') : '';
}

/**
 * Whether two showings of one record may differ so: by a badge, or by live numbers where the record `isPinned` to its
 * place on each page. Elsewhere another number may as well mean another size or issue under the same link.
 */
export function mayBeSame(earlier: Cell, later: Cell, isPinned: boolean): boolean {
  if (earlier === later) return true;
  const [words, otherWords] = [earlier, later].map((cell) => partOf(cell, /\P{L}+/gu)) as [string, string];
  const [digits, otherDigits] = [earlier, later].map((cell) => partOf(cell, /\D+/g));
  const hasSameNumbers = digits === otherDigits || !digits || !otherDigits;
  return (words.includes(otherWords) || otherWords.includes(words)) && (hasSameNumbers || isPinned);
}
