import { isTag, isText, type AnyNode, type Element } from 'domhandler';
import { textContent } from 'domutils';
import { collapse, textOf } from '#recipes';
import { LONG_TEXT_HEADERS } from '../../lexicon/fields.js';
import { withWord } from '../../lexicon/match.js';
import { addressOf } from '../../page/dom.js';
import type { Screen } from '../../page/screen.js';
import { kindOf } from '../../page/tables.js';
import { headedCells } from './headers.js';
import { captions, isLabel, markupNames, namesAfter, OF_LATEST, pairsIn } from './names.js';
import { endsInNote, isData, leadsOthers, piecesOf } from './pieces.js';
import type { Cell, Name } from './types.js';

const LONGEST_VALUE = 5000;
const MAX_CELLS = 3000;
const MAX_DEPTH = 60;
const ITEM_TAGS = new Set(['a', 'span', 'li']);

/** Gathers every value of a row with what the page calls it. */
class CellReader {
  readonly cells: Cell[] = [];
  private readonly keys = new Set<string>();

  constructor(private readonly screen: Screen) {}

  /** `given` are names from outside the element: its column's header, or its label. `isCell`: it fills a cell that may have a main part. */
  read(element: Element, path: string, given: Name[], isItem = false, isCell = false): void {
    if (this.cells.length > MAX_CELLS || path.split('>').length > MAX_DEPTH) return;
    const names = [...given, ...markupNames(element)];
    const { pieces, isWhole } = piecesOf(element, this.screen);
    const [only] = pieces;
    this.readAddress(element, path, isItem);
    if (only && isTag(only) && (pieces.length === 1 || (isCell && leadsOthers(pieces)))) {
      // It says what its child says, so a row in which a value is a link lines up with one in which it is plain text.
      const at = this.cells.length;
      const innerPath = `${path}>${kindOf(only)}#1`;
      this.read(only, innerPath, [], isItem, isCell);
      const inner = this.cells.slice(at, at + 2).find((cell) => cell.path === innerPath);
      const isTrimmed = pieces.length > 1 || inner?.isTrimmed;
      if (inner) this.cells.splice(at, 0, { ...inner, path, names: [...names, ...inner.names], isTrimmed });
      this.readPieces(pieces.slice(1), `${path}>more`, [], isItem);
      return;
    }
    const own = endsInNote(pieces) ? pieces.slice(0, 1) : pieces;
    const text = isWhole && own === pieces ? textOf(element) : textOf(own.length === 1 ? own : spaced(own, element));
    if (text.length <= LONGEST_VALUE)
      this.cells.push({ path, element, text, names, isItem, isTrimmed: own !== pieces });
    this.readPieces(pieces, path, names, isItem);
    if (pieces.some(isText) && text.length <= LONGEST_VALUE) this.readPairs(element);
  }

  readPieces(pieces: AnyNode[], path: string, outer: Name[], isItem: boolean): void {
    const counts = new Map<string, number>();
    const totals = new Map<string, number>();
    for (const kind of pieces.filter(isTag).map(kindOf)) totals.set(kind, (totals.get(kind) ?? 0) + 1);
    for (const [at, piece] of pieces.entries()) {
      const before = pieces[at - 1];
      const names = namesAfter(before, pieces.length === 2 || captions(pieces, at));
      if (!isTag(piece)) {
        this.readBareText(piece, before, path, pieces.length === 2 && captions(pieces, at));
        continue;
      }
      const kind = kindOf(piece);
      const label = before && isLabel(before) ? textOf(before) : undefined;
      counts.set(kind, (counts.get(kind) ?? 0) + 1);
      // In "Published <time>", the name of the whole is the name of the time.
      const isPoint =
        pieces.length === 2 && before && (isText(before) || label) && textOf(before).split(' ').length <= 3;
      const isOneOfMany = ITEM_TAGS.has(piece.name) && totals.get(kind)! > 1;
      if (isLabel(piece) && at < pieces.length - 1) continue;
      const inherited = isPoint ? outer.filter(({ source }) => source !== 'header') : [];
      this.read(
        piece,
        `${path}>${label ?? `${kind}#${counts.get(kind)}`}`,
        [...inherited, ...names],
        !(label && pieces.length === 2) && (isItem || isOneOfMany),
      );
    }
  }

  /** The value of `<b>Name:</b> value` and of `<b>Name</b>: value`. Without the colon it is less sure. */
  private readBareText(piece: AnyNode, before: AnyNode | undefined, path: string, isCaptioned: boolean): void {
    const text = textOf(piece);
    if (!before || !isTag(before)) return;
    if (!isLabel(before) && !text.startsWith(':')) {
      const names: Name[] = [{ text: textOf(before), source: 'lead' }];
      if (isCaptioned) this.cells.push({ path: `${path}>after`, element: before.parent as Element, text, names });
      return;
    }
    const label = textOf(before).replace(/\s*:$/, '');
    const names: Name[] = [{ text: label, source: 'label' }];
    this.cells.push({ path: `${path}>${label}`, element: before, text: text.replace(/^:\s*/, ''), names });
    this.keys.add(label);
  }

  private readAddress(element: Element, path: string, isItem: boolean): void {
    const url = element.name === 'a' && !isItem ? addressOf(element, this.screen.page) : undefined;
    if (url)
      this.cells.push({ path: `${path}@href`, element, text: url.href, names: [{ text: 'url', source: 'lead' }] });
  }

  private readPairs(element: Element): void {
    for (const [key, value] of pairsIn(textContent(element))) {
      if (this.keys.has(key)) continue;
      this.keys.add(key);
      this.cells.push({ path: `=${key}`, element, text: collapse(value), names: [{ text: key, source: 'label' }] });
    }
  }
}

/** The pieces with the white space that stands between them. */
function spaced(pieces: AnyNode[], element: Element): AnyNode[] {
  const kept = new Set(pieces);
  return element.children.filter((node) => kept.has(node) || (isText(node) && node.data.trim() === ''));
}

export function cellsOf(row: Element[], screen: Screen): Cell[] {
  const reader = new CellReader(screen);
  const [first] = row as [Element];
  const headed = headedCells(first);
  if (row.length > 1) reader.readPieces(row, '', [], false);
  else if (!headed) reader.read(first, '', []);
  else {
    for (const [at, { header, cell }] of headed.entries()) {
      if (textOf(cell) !== '' && !isData(cell, screen)) continue;
      const hasMainPart = !!header && !withWord(LONG_TEXT_HEADERS).test(header);
      const from = reader.cells.length;
      reader.read(cell, `cell${at}`, header ? [{ text: header, source: 'header' }] : [], false, hasMainPart);
      // Under "Last post", "by Ada" is not the row's author.
      for (const each of OF_LATEST.test(header ?? '') ? reader.cells.slice(from) : [])
        each.names = each.names.filter(({ text, source }) => source !== 'lead' || text !== 'author');
    }
  }
  return reader.cells;
}
