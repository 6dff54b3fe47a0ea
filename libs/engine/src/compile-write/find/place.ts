import type { ActionStep } from '#recipes';
import type { Screen } from '../../page/screen.js';

/** A page that was reached. */
export interface Place {
  actions: ActionStep[];
  screen: Screen;
  /** The inputs that the way here has given to the site. */
  used: string[];
  sought: string[];
  /** The captions of the links that were followed. */
  trail: string[];
}
