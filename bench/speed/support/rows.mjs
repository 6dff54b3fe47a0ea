/** The order of members and runs of white space are no difference, and an empty text is no value. */
function plain(value) {
  if (typeof value === 'string') return value.split(/\s+/).filter(Boolean).join(' ') || null;
  if (Array.isArray(value)) return value.map(plain);
  if (value === null || typeof value !== 'object') return value;
  const names = Object.keys(value).sort();
  return Object.fromEntries(names.map((name) => [name, plain(value[name])]));
}

/** In any order. */
export function areSameRows(rows, truth) {
  const textOf = (list) => String(list.map((row) => JSON.stringify(plain(row))).sort());
  return textOf(rows) === textOf(truth);
}
