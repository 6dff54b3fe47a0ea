import type { ActionStep } from '#recipes';
import type { Screen } from '../../page/screen.js';

/** A page that was reached. */
export interface Place {
  actions: ActionStep[];
  screen: Screen;
  /** The inputs that the way here has given to the site. */
  used: string[];
  /** Those of them whose record it may have left again. */
  lost: string[];
  sought: string[];
  /** The captions of the links that were followed. */
  trail: string[];
}
