import type { JsonObject, Page } from '#recipes';
import type { Asker } from '../questions/types.js';
import type { Moment } from '../capture/types.js';
import type { Binding } from '../request/binding.js';
import type { Prober } from './prober.js';
import type { Returns, Task } from '../spec/task.js';
import type { Probes } from './types.js';

/** What every part of one compile works from. */
export interface Study {
  task: Task;
  returns: Returns;
  /** The whole capture, and the part of it that leads to the rows. */
  moments: Moment[];
  approach: Moment[];
  bindings: Binding[];
  probes: Probes;
  /** Inputs on which an earlier attempt failed. */
  evidence: JsonObject[];
  prober: Prober;
  /** Pages as the browser drew them, which show what is hidden. Each survey in the browser adds to them. */
  rendered: Page[];
  /** Without one, a doubt is a guard or a dead end. */
  asker?: Asker;
  report(line: string): void;
}

/** One way of building the tool is given up; others may still work. */
export class DeadEnd extends Error {}

/** The list goes on, and there is no way to the rest of it. */
export class Unpaged extends DeadEnd {}

/** The list was seen to go on, which holds for every way to read it. */
export class CutList extends Unpaged {}

/** The sample was seen, and does not come when it is asked for again. */
export class Unrepeated extends DeadEnd {}
