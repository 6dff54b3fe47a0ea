const MIN_LENGTH = 12;
/** Words and numbers are longer than the runs of one kind of sign in what a machine has drawn. */
const MAX_MEAN_RUN = 2.6;

/** The headers that say what any browser would, whoever is signed in. */
export const COMMON_HEADERS = new Set(['accept', 'content-type', 'origin', 'referer', 'x-requested-with']);

/** Looks drawn by a machine, as a key, a hash or a long id does, whatever it is called. */
export function isOpaque(value: string): boolean {
  if (value.length < MIN_LENGTH || /[^\w.~+/=-]/.test(value) || /^(\d{4}-\d\d-\d\d|\/)/.test(value)) return false;
  const runs = value.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  const mixings = value.match(/\d(?=[a-z])|[a-z](?=\d)/gi) ?? [];
  return mixings.length >= 3 || (/[a-z]/i.test(value) && runs.join('').length / runs.length < MAX_MEAN_RUN);
}

export function opaquePiecesOf(text: string): string[] {
  return text.split(/[^\w.~+/=-]+/).filter(isOpaque);
}
