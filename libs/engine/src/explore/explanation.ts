import type { StoppedRequest } from '../browser/write-guard.js';
import type { Task } from '../spec/task.js';
import { isBlank, unique } from '../values/text.js';
import type { Bounds, Explorer } from './explorer.js';
import { textTest } from './findings.js';
import { hasMark, type Stop } from './types.js';

const SHOWN = 8;

function some(items: string[]): string {
  const rest = items.length - SHOWN;
  return items.slice(0, SHOWN).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

export function asksForPassword({ screen }: Stop): boolean {
  return screen.visible('input[type="password"]').length > 0;
}

/** What was tried, what stood in the way, and what the user could give next. */
export function explainFailure(explorer: Explorer, stopped: StoppedRequest[], task: Task, bounds: Bounds): string {
  const { stops, tried, reached } = explorer;
  const tests = stops.map(({ screen }) => textTest(screen.page));
  const unseen = task.sample
    .flatMap((row) => Object.entries(row))
    .filter(([, value]) => !isBlank(value) && !tests.some((has) => has(value)))
    .map(([field, value]) => `${field} ${JSON.stringify(value).slice(0, 60)}`);
  const unused = Object.keys(task.inputs).filter((name) => !stops.some(({ marks }) => hasMark(marks, 'input', name)));
  const held = stopped.filter(({ reason }) => reason !== 'telemetry');
  const limit = reached === 'moves' ? `${bounds.moves} moves` : `${bounds.ms / 1000} s`;
  const hasSample = task.sample.length > 0;
  return [
    `Exploring did not find ${hasSample ? 'the sample' : 'rows that fit the task'}${reached ? ` within its limit of ${limit}` : ''}.`,
    `It opened ${some(unique(stops.map(({ url }) => new URL(url).pathname)))}.`,
    tried.length > 0 ? `It tried ${some(unique(tried))}.` : 'There was no link or control to try.',
    unused.length > 0 && `No link or field that is safe to use takes ${unused.join(' or ')}.`,
    hasSample &&
      (unseen.length > 0 ? `No page shows ${some(unseen)}.` : 'The pages have its values, but not together.'),
    held.length > 0 &&
      `Not sent, as they might change the site: ${some(unique(held.map(({ method, url }) => `${method} ${new URL(url).pathname}`)))}.`,
    stops.some(asksForPassword) && 'The site asks for a password: give a login if the rows need one.',
    `${hasSample ? 'Check that the sample is what the site shows for these inputs, or give' : 'Give a sample,'} a url nearer to the rows, a recording of the task or a HAR file.`,
  ]
    .filter(Boolean)
    .join(' ');
}
