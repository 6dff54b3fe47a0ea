import type { ToolError } from '#recipes';
import type { StoppedRequest } from '../browser/requests/write-guard.js';
import { responsesOf } from '../capture/pages.js';
import { asksForPassword, isSignInWall, LoginNeeded } from '../page/sign-in-wall.js';
import { describeMissing, missingValues } from '../solve/missing-values.js';
import { SampleNotFound } from '../spec/sample-not-found.js';
import type { Task } from '../spec/task.js';
import { unique } from '../values/text.js';
import type { Bounds, Explorer } from './explorer.js';
import { hasMark, type Stop } from './types.js';

const SHOWN = 8;
/** A link with this much promise carries an input, or its label is made of the task's words. */
const MEANT = 25;

function some(items: string[]): string {
  const rest = items.length - SHOWN;
  return items.slice(0, SHOWN).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

/** The start, or a link that the task speaks for, has led to a sign-in in place of its own page. */
function isTurnedAway({ parent, move, url, screen }: Stop): boolean {
  const isMeant = !parent || (move.promise >= MEANT && move.address !== undefined && move.address !== url);
  return isMeant && isSignInWall(screen.page);
}

/** For a search without a login that has found nothing. A part of the sample that was seen shows the rows to be public. */
export function refuseSignInWall({ stops, best }: Explorer, { sample }: Task): void {
  const wall = sample.length > 0 && best ? undefined : stops.find(isTurnedAway);
  if (wall) throw new LoginNeeded(wall.url);
}

/** What was tried, what stood in the way, and what the user could give next. */
export function failureOf(explorer: Explorer, stopped: StoppedRequest[], task: Task, bounds: Bounds): ToolError {
  const { stops, tried, reached } = explorer;
  const hasSample = task.sample.length > 0;
  const pages = stops.flatMap(({ screen, moments }) => [...responsesOf(moments), screen.page]);
  const missing = hasSample ? missingValues(task, pages) : [];
  // The rows were reached, so the way there is beside the point.
  if (missing.length > 0 && missing.every(({ nearest }) => nearest !== undefined))
    return new SampleNotFound(describeMissing(missing), missing);
  const unused = Object.keys(task.inputs).filter((name) => !stops.some(({ marks }) => hasMark(marks, 'input', name)));
  const held = stopped.filter(({ reason }) => reason !== 'telemetry');
  const limit = reached === 'moves' ? `${bounds.moves} moves` : `${bounds.ms / 1000} s`;
  const detail = [
    `Exploring did not find ${hasSample ? 'the sample' : 'rows that fit the task'}${reached ? ` within its limit of ${limit}` : ''}.`,
    `It opened ${some(unique(stops.map(({ url }) => new URL(url).pathname)))}.`,
    tried.length > 0 ? `It tried ${some(unique(tried))}.` : 'There was no link or control to try.',
    unused.length > 0 && `No link or field that is safe to use takes ${unused.join(' or ')}.`,
    hasSample && describeMissing(missing),
    held.length > 0 &&
      `Not sent, as they might change the site: ${some(unique(held.map(({ method, url }) => `${method} ${new URL(url).pathname}`)))}.`,
    stops.some(({ screen }) => asksForPassword(screen.page)) &&
      'The site asks for a password: give a login if the rows need one.',
    `${hasSample ? 'Check that the sample is what the site shows for these inputs, or give' : 'Give a sample,'} a url nearer to the rows, a recording of the task or a HAR file.`,
  ]
    .filter(Boolean)
    .join(' ');
  return new SampleNotFound(detail, missing);
}
