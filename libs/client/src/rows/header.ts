const YEAR = /^(?:19|20)\d\d$/;
/** A year, a span of years, a month or a day. */
const PERIOD = /^(?:\d\d?[./-]){0,2}(?:19|20)\d\d(?:[./–-]\d{1,4}){0,2}$/;
const ADDRESS = /^(?:https?:\/\/|[^\s@]+@[^\s@]+\.)\S+$/;
const TRUTH = /^(?:true|false)$/i;

interface Column {
  name: string;
  /** Without the empty ones. */
  cells: string[];
}

/** A cell of the line above the rows which shows that this line is a row too. */
export function valueAmong(names: string[], rows: string[][]): string | undefined {
  const columns = names
    .map((name, at) => ({ name, cells: rows.flatMap((cells) => cells[at] || []) }))
    .filter(({ name }) => name !== '');
  const figures = columns.filter(({ name }) => isFigure(name));
  if (figures.length > 0) return namesPeriods(names, rows, figures) ? undefined : figures[0]!.name;
  // A word above figures is a name, whatever the other cells look like.
  if (columns.some(({ name, cells }) => !/\d/.test(name) && cells.length > 0 && cells.every(isFigure)))
    return undefined;
  return columns.find(isLikeItsCells)?.name;
}

/** As in `Country,2023,2024`: the figures are periods or count up, and those below them do not. */
function namesPeriods(names: string[], rows: string[][], figures: Column[]): boolean {
  if (figures.every(({ name, cells }) => PERIOD.test(name) && !cells.some((cell) => PERIOD.test(cell)))) return true;
  const countsUp = (line: string[]): boolean => {
    const [first = NaN, ...rest] = line.filter((_, at) => isFigure(names[at] ?? '')).map(Number);
    return rest.length >= (YEAR.test(String(first)) ? 1 : 2) && rest.every((each, at) => each === first + at + 1);
  };
  return countsUp(names) && !rows.some(countsUp);
}

function isLikeItsCells({ name, cells }: Column): boolean {
  if (cells.length === 0) return false;
  if (cells.includes(name)) return true;
  if ([ADDRESS, TRUTH].some((form) => [name, ...cells].every((cell) => form.test(cell)))) return true;
  return /\d/.test(name) && cells.every((cell) => shapeOf(cell) === shapeOf(name));
}

function isFigure(text: string): boolean {
  return /\d/.test(text) && !/\p{L}/u.test(text);
}

/** `A-1042` and `BC-7` have the same. */
function shapeOf(text: string): string {
  return text.replace(/\p{L}+/gu, 'a').replace(/\d+/g, '9');
}
