import { afterAll } from 'vitest';
import type { JsonObject, Row } from '#recipes';
import type { Capture } from '../../capture/types.js';
import { taskOf } from '../../spec/task.js';
import { Engine } from '../../runtime/engine.js';
import type { Site } from '../../runtime/testing/site.js';
import { DEFAULT_BOUNDS, explore } from '../explore.js';
import type { Bounds } from '../explorer.js';

export const LAMPS = [
  { id: 11, name: 'Harbour lantern', colour: 'red', watts: 40, state: 'live' },
  { id: 12, name: 'Reading light', colour: 'blue', watts: 25, state: 'live' },
  { id: 13, name: 'Storm lantern', colour: 'red', watts: 75, state: 'draft' },
  { id: 14, name: 'Night light', colour: 'green', watts: 15, state: 'draft' },
  { id: 15, name: 'Signal beam', colour: 'red', watts: 90, state: 'draft' },
];
export type Lamp = (typeof LAMPS)[number];

export const rowsOf = (...ids: number[]): Row[] =>
  LAMPS.filter(({ id }) => ids.includes(id)).map(({ name, watts }) => ({ name, watts }));

export function tableOf(keep: (lamp: Lamp) => boolean = () => true, cell = (lamp: Lamp) => lamp.name): string {
  const rows = LAMPS.filter(keep).map((lamp) => `<tr><td>${cell(lamp)}</td><td>${lamp.watts}</td></tr>`);
  return `<table><thead><tr><th>Name</th><th>Watts</th></tr></thead><tbody>${rows.join('')}</tbody></table>`;
}

export interface Given {
  path?: string;
  task?: string;
  inputs: JsonObject;
  sample: Row | Row[];
  bounds?: Partial<Bounds>;
}

/** One engine for all the tests of a file, since starting its browser is most of a test's time. */
export function startExploring(): (site: Site, wish: Given) => Promise<Capture> {
  const engine = new Engine({ opensAhead: false });
  afterAll(() => engine.close());
  return (site, { path = '/', task = 'List the lamps.', inputs, sample, bounds }) =>
    explore(taskOf({ url: site.origin + path, task, inputs, sample }), engine, site.access, () => undefined, {
      ...DEFAULT_BOUNDS,
      ...bounds,
    });
}

/** Each action after the opening, in a few words. */
export function wayOf({ moments }: Capture): string[] {
  return moments.slice(1).map(({ action, control }) => {
    if (action.op === 'goto') return `goto ${action.url.replace(/^http:\/\/[^/]+/, '')}`;
    if (action.op === 'press') return `press ${action.key}`;
    return 'value' in action ? `${action.op} ${control?.name} ${action.value}` : `${action.op} ${control?.text}`;
  });
}
