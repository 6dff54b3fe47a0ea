/** Some sites put `;` between parameters. A form sends a value's own `;` encoded, so one before a name is theirs. */
const SEMICOLON = /;(?=[\w.%[\]-]+=)/g;
const BEFORE_PAIR = new RegExp(`(?=&|${SEMICOLON.source})`);

/** A `name=value` of a query, as it is written. */
export interface WrittenPair {
  /** What stands before it: `&`, `;`, or nothing before the first. */
  separator: string;
  text: string;
}

export function splitQuery(query: string): WrittenPair[] {
  return query.split(BEFORE_PAIR).map((piece) => {
    const separator = piece.search(BEFORE_PAIR) === 0 ? piece[0]! : '';
    return { separator, text: piece.slice(separator.length) };
  });
}

export function joinQuery(pairs: WrittenPair[]): string {
  return pairs.map(({ separator, text }, at) => (at === 0 ? '' : separator || '&') + text).join('');
}

/** An address's parameters, whichever sign stands between them. For reading only. */
export function queryOf(url: URL): URLSearchParams {
  return url.search.includes(';') ? new URLSearchParams(url.search.replace(SEMICOLON, '&')) : url.searchParams;
}

/** Text that is not validly encoded stands for itself. */
export function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
