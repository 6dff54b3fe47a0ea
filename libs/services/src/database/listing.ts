export interface Listing<T> {
  items: T[];
  /** The `cursor` of the next page, while there is one. */
  next?: string;
}

export interface PageRequest {
  limit: number;
  cursor?: string;
}

/** `rows` were read with one more than the limit, which tells whether a next page exists. */
export function pageOf<T>(rows: T[], { limit }: PageRequest, cursorOf: (row: T) => string): Listing<T> {
  const items = rows.slice(0, limit);
  const last = items.at(-1);
  return rows.length > limit && last ? { items, next: cursorOf(last) } : { items };
}
