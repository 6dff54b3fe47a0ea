import type { JsonObject, Page } from '#recipes';
import type { Exchange } from '../net/types.js';

/** What a tool knows of its site's sound pages. Its build tells some of it, and its calls add to it. */
export interface Usual {
  /** The rows of a full page. */
  pageSize?: number;
  /** The list's documents have their closing tags. */
  closesPages?: boolean;
}

/** Something odd in one reading of a list, which a second reading may not have. */
export interface Doubt {
  what: string;
  /** The same in two readings only if they are odd in the same way. */
  mark: string;
  /** A `rare` one hardly ever comes of sound data, and a `proved` one never. */
  weight?: 'rare' | 'proved';
}

/** Whether the latest page had as many rows as a page holds. A first page is `likely` full at a size that sites like. */
export type Fill = 'full' | 'likely' | 'unknown' | 'short';

/** How far a list had been read when the site showed that it goes on. */
export interface Progress {
  rows: number;
  /** Before `where`. */
  records: number;
}

/** What is wrong with a later page of a list. */
export type Flaw = 'unreadable' | 'empty' | 'repeated' | 'unlike';

/** What is known from the last reading for the same input. */
export interface Earlier {
  hadRows?: boolean;
  /** The digests of its rows, if it had several pages. */
  order?: string;
}

/** A list's first page, and how it came about. */
export interface Sighting {
  page: Page;
  input: JsonObject;
  /** What the browser asked for, if it drew the page. */
  exchanges?: readonly Exchange[];
}
