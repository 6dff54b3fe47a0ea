import { isTag, type Element } from 'domhandler';
import { memoizeWeakly, textOf } from '#recipes';
import { classesOf, kindOf } from '../values/kinds.js';
import { unique } from '../values/text.js';
import { childrenOf, contains, lineage, shownElements, siblingBefore } from './dom.js';
import { headedCells } from './headers.js';
import { strikerOf } from './visibility.js';

const LONGEST_FORM = 80;
const LONGEST_LABEL = 40;
const MOST_COMPARISONS = 40_000;
const ROWS_FOR_LABELS = 40;

/** A text's outline: `AB-1200` is `a-9`, and two words are `a a`. */
export function formOf(text: string): string {
  return text
    .slice(0, LONGEST_FORM)
    .replace(/[\p{L}\p{M}]+/gu, 'a')
    .replace(/\d+/g, '9');
}

const traitsOf = memoizeWeakly((element: Element) => {
  const text = textOf(element);
  const first = element.children.find((child) => textOf(child) !== '');
  const before = siblingBefore(element);
  const isTerm = before && (['dt', 'th', 'label'].includes(before.name) || textOf(before).endsWith(':'));
  const inside = first && isTag(first) && textOf(first) !== text ? textOf(first) : /^[^:]+:/.exec(text)?.[0];
  return {
    text,
    form: formOf(text),
    classes: classesOf(element),
    parts: childrenOf(element)
      .map(({ name }) => name)
      .join(),
    captions: [isTerm ? textOf(before) : '', inside ?? ''].filter(
      (each) => each !== '' && each.length <= LONGEST_LABEL,
    ),
  };
});

/** Those that count the table's rows, or that other tables of the same width have in several wordings. */
function changingHeaders(model: Element, rows: Element[]): Set<string | undefined> {
  const ours = headedCells(model).map(({ header }) => header);
  const tables = ours.length > 0 ? unique(rows, ({ parent }) => parent).map(headedCells) : [];
  const alike = tables.filter(({ length }) => length === ours.length);
  const count = String(model.parent?.children.filter(isTag).length);
  const changes = (header: string | undefined, at: number): boolean => {
    const others = unique(alike.map((cells) => cells[at]!.header).filter((each) => !ours.includes(each)));
    const hasSameStart = (other: string | undefined): boolean =>
      !!other && other.split(' ')[0] === header?.split(' ')[0];
    const countsRows = header?.match(/\d+/g)?.some((digits) => digits === count) ?? false;
    return others.every(hasSameStart) && others.length > (countsRows ? 0 : 1);
  };
  return new Set(ours.filter(changes));
}

/** Lines the parts of rows up with those of a model row, as a person does: by header, by label, by name, then by order and form. */
export class Alignment {
  private readonly pairings = new Map<Element, Map<Element, Map<Element, Element>>>();
  /** Kinds of element that some rows have besides all that the model has, such as a badge. */
  readonly extras = new Set<string>();
  private readonly labels = new Set<string>();
  /** The model's headers that are worded anew for each list, and so name no column. */
  private readonly changing: Set<string | undefined>;

  /** `rows` teach which texts are labels, since those recur, and which elements are extras. */
  constructor(
    private readonly model: Element[],
    rows: Element[][],
  ) {
    const others = rows.filter(([first]) => first !== model[0]);
    const captionsIn = (row: Element[]): Set<string> =>
      new Set(shownElements(row).flatMap((each) => traitsOf(each).captions));
    const some = others.slice(0, ROWS_FOR_LABELS).map(captionsIn);
    const ownCaptions = captionsIn(model);
    const uncounted = (caption: string): string => caption.replace(/\d+/g, '9');
    // "39 posts" is a value if another row has "36 posts", though a third has the same number by chance.
    const varying = new Set(
      some.flatMap((captions) => [...captions].filter((each) => !ownCaptions.has(each))).map(uncounted),
    );
    for (const caption of ownCaptions) {
      if (varying.has(uncounted(caption))) continue;
      const count = some.filter((captions) => captions.has(caption)).length;
      if (/\p{L}/u.test(caption) && count > 0 && count * 3 >= some.length) this.labels.add(caption);
    }
    this.changing = changingHeaders(
      model[0]!,
      others.map(([first]) => first!),
    );
    const own = new Set(shownElements(model).map(kindOf));
    for (const row of others) {
      const [ours, theirs] = model.length > 1 ? [model, row] : [childrenOf(model[0]!), childrenOf(row[0]!)];
      const paired = new Set(this.pair(ours, theirs).values());
      const left = paired.size === ours.length ? theirs.filter((each) => !paired.has(each)) : [];
      for (const each of left) if (classesOf(each).length > 0 && !own.has(kindOf(each))) this.extras.add(kindOf(each));
    }
    this.pairings.clear();
  }

  /** What stands in `row` where `cell` stands in the model. Undefined if the row lacks it. */
  counterpart(cell: Element, row: Element[]): Element | undefined {
    const { model } = this;
    const line = lineage(cell).reverse();
    const inColumn = model.length === 1 ? this.cellUnder(cell, row[0]!) : undefined;
    const top = inColumn?.[0] ?? model.find((node) => line.includes(node));
    if (!top) return undefined;
    let found = inColumn ? inColumn[1] : model.length === 1 ? row[0] : this.pair(model, row).get(top);
    const path = line.slice(line.indexOf(top));
    for (let level = 1; found && level < path.length; level++) {
      const holder: Element = found;
      const pairs = this.pair(childrenOf(path[level - 1]!), childrenOf(holder));
      found = pairs.get(path[level]!);
      if (!found) return this.rewrapped(cell, path[level - 1]!, holder, new Set(pairs.values()));
    }
    return found;
  }

  /** A table's cell and its counterpart, by header where there is one. */
  private cellUnder(inner: Element, row: Element): [Element, Element | undefined] | undefined {
    const [ours, theirs] = [headedCells(this.model[0]!), headedCells(row)];
    const at = ours.findIndex(({ cell }) => contains(cell, inner));
    if (at < 0) return undefined;
    const { header, cell } = ours[at]!;
    const isNamed =
      header && !this.changing.has(header) && ours.every((other) => other.header !== header || other.cell === cell);
    if (!isNamed && ours.length !== theirs.length && cell.parent === this.model[0]) return undefined;
    const found = (isNamed ? theirs.find((other) => other.header === header) : theirs[at])?.cell;
    const widthOf = (cells: typeof ours, of?: Element): number => cells.filter((other) => other.cell === of).length;
    const isMerged = widthOf(theirs, found) === theirs.length && widthOf(ours, cell) < ours.length;
    return [cell, isMerged ? undefined : found];
  }

  /** The value in one wrapping more or less, as when it is a link in the model alone. */
  private rewrapped(cell: Element, own: Element, holder: Element, taken: Set<Element>): Element | undefined {
    const isAll = textOf(own) === textOf(cell);
    const free = shownElements(
      childrenOf(holder).filter((child) => !taken.has(child) && !this.extras.has(kindOf(child))),
    );
    const mayLieDeeper = isAll || classesOf(cell).length > 0;
    const deeper = free.find(
      (each) => kindOf(each) === kindOf(cell) && !strikerOf(each) && this.likeness(cell, each) > 0,
    );
    return (mayLieDeeper ? deeper : undefined) ?? (isAll ? holder : undefined);
  }

  private labelOf(element: Element): string | undefined {
    return traitsOf(element).captions.find((caption) => this.labels.has(caption));
  }

  private likeness(ours: Element, theirs: Element): number {
    if (ours.name !== theirs.name || this.extras.has(kindOf(theirs))) return 0;
    if (!strikerOf(ours) !== !strikerOf(theirs)) return 0;
    const [a, b] = [traitsOf(ours), traitsOf(theirs)];
    const label = this.labelOf(ours);
    if (label && b.captions.length > 0 && !b.captions.includes(label) && a.classes.join() === b.classes.join())
      return 0;
    const isSameName = a.classes.join() === b.classes.join();
    const sharesName = a.classes.some((name) => b.classes.includes(name));
    if (!isSameName && !sharesName && a.classes.length > 0 && b.classes.length > 0 && a.form !== b.form) return 0;
    const agreements = [
      isSameName,
      sharesName,
      a.form === b.form,
      a.parts === b.parts,
      a.text === b.text,
      /\d/.test(a.text) === /\d/.test(b.text),
      label !== undefined && b.captions.includes(label),
    ];
    return 1 + agreements.filter(Boolean).length;
  }

  private pair(ours: Element[], theirs: Element[]): Map<Element, Element> {
    if (ours.length === 0 || theirs.length === 0) return new Map();
    const known = this.pairings.get(ours[0]!) ?? new Map<Element, Map<Element, Element>>();
    this.pairings.set(ours[0]!, known);
    if (!known.has(theirs[0]!)) known.set(theirs[0]!, this.pairAnew(ours, theirs));
    return known.get(theirs[0]!)!;
  }

  /** A label or a name that one element alone has on each side pairs them, wherever they stand. */
  private pairAnew(ours: Element[], theirs: Element[]): Map<Element, Element> {
    if (ours.length * theirs.length > MOST_COMPARISONS)
      return new Map(theirs.slice(0, ours.length).map((each, at) => [ours[at]!, each]));
    const pairs = new Map<Element, Element>();
    const nameOf = (element: Element): string => [element.attribs.class, this.labelOf(element)].join('');
    const sole = (among: Element[], like: Element): Element | undefined => {
      const found = among.filter((each) => each.name === like.name && nameOf(each) === nameOf(like));
      return found.length === 1 ? found[0] : undefined;
    };
    for (const element of ours.filter((each) => nameOf(each) !== '' && sole(ours, each))) {
      const twin = sole(theirs, element);
      if (twin && this.likeness(element, twin) > 0) pairs.set(element, twin);
    }
    const taken = new Set(pairs.values());
    const rest = this.inOrder(
      ours.filter((each) => !pairs.has(each)),
      theirs.filter((each) => !taken.has(each)),
    );
    return new Map([...pairs, ...rest]);
  }

  /** The pairing that keeps the order and is most alike. */
  private inOrder(ours: Element[], theirs: Element[]): [Element, Element][] {
    const best = Array.from({ length: ours.length + 1 }, () => new Array<number>(theirs.length + 1).fill(0));
    const likeness = ours.map((one) => theirs.map((other) => this.likeness(one, other)));
    for (let a = ours.length - 1; a >= 0; a--) {
      for (let b = theirs.length - 1; b >= 0; b--) {
        best[a]![b] = Math.max(best[a + 1]![b]!, best[a]![b + 1]!, best[a + 1]![b + 1]! + likeness[a]![b]!);
      }
    }
    const pairs: [Element, Element][] = [];
    for (let [a, b] = [0, 0]; a < ours.length && b < theirs.length;) {
      if (likeness[a]![b]! > 0 && best[a]![b] === best[a + 1]![b + 1]! + likeness[a]![b]!)
        pairs.push([ours[a++]!, theirs[b++]!]);
      else if (best[a]![b] === best[a]![b + 1]) b++;
      else a++;
    }
    return pairs;
  }
}
