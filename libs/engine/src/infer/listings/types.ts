import type { Element } from 'domhandler';
import type { Returns } from '../../spec/task.js';

/** What a page calls a value, and where it says so. */
export interface Name {
  text: string;
  source: 'header' | 'label' | 'key' | 'markup' | 'wrapper' | 'unit' | 'lead';
}

/** One value of one row. */
export interface Cell {
  /** The same for the same value in each row. */
  path: string;
  element: Element;
  text: string;
  names: Name[];
  /** One of several alike, such as a tag. */
  isItem?: boolean;
  /** Its element shows a note besides. */
  isTrimmed?: boolean;
}

export interface Column {
  id: string;
  names: Name[];
  /** By row; empty where a row has none. */
  texts: string[];
  /** Where the first row that has the value shows it; several places that always agree are one column. */
  elements: Element[];
  /** It is what a row is known by: its heading, or its first link. */
  isHeading?: boolean;
  /** The rows in which a note stands by the value. */
  trimmedRows?: number[];
  isItem?: boolean;
}

/** A list or a record that a page shows. */
export interface Listing {
  id: string;
  returns: Returns;
  /** The elements of each row. A record has one row. */
  rows: Element[][];
  columns: Column[];
  /** The short texts that stand before it, nearest first. */
  headings: string[];
  /** The ids and classes of what holds it. */
  markup: string;
  /** It lies in a menu, a header or a side bar. */
  isAside: boolean;
}
