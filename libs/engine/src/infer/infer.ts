import { ToolError, type JsonObject } from '#recipes';
import type { Inferred } from '../capture/types.js';
import type { BuildContext, BuildRequest } from '../spec/types.js';
import type { Capture } from '../capture/types.js';
import { outlineOf, taskOf } from '../spec/task.js';
import { Clues } from '../explore/clues.js';
import { failureOf, refuseSignInWall } from '../explore/explanation.js';
import { captureOf, fetcherFor, wayTo, withExplorer, type ExploreSetup } from '../explore/explore.js';
import type { Bounds } from '../explore/explorer.js';
import { guide, isBeingGuided } from '../explore/guide.js';
import type { Stop } from '../explore/types.js';
import { shownAddress } from '../net/addresses.js';
import type { Access, Exchange } from '../net/types.js';
import { NOBODY } from '../questions/types.js';
import { shownAsPage } from './data-page.js';
import { exampleOn } from './examples.js';
import { Doubts } from './questions.js';
import { stopsOf } from './recorded.js';
import { settle } from './settle.js';
import { TaskGoal } from './task-goal.js';
import { inputsNamedIn } from './sentence/input-names.js';
import { parseSentence, type Sentence } from './sentence/sentence.js';

const BOUNDS: Bounds = { moves: 25, looks: 60, ms: 45_000 };
const BOUNDS_FOR_EXAMPLES: Bounds = { moves: 6, looks: 20, ms: 20_000 };

interface TaskSearch extends ExploreSetup {
  goal: TaskGoal;
}

export function searchFor(
  request: BuildRequest,
  sentence: Sentence,
  context: BuildContext,
  access: Access,
  bounds: Bounds,
): TaskSearch {
  const clues = new Clues({
    ...outlineOf(request),
    fields: sentence.fields.map(({ name }) => name),
    returns: sentence.returns,
  });
  return {
    clues,
    goal: new TaskGoal(sentence, clues),
    engine: context.engine,
    access,
    report: (line) => context.report(line),
    bounds,
    asker: context.asker,
  };
}

/** Example values, from the site itself, for what the sentence leaves open. */
async function proposeInputs(
  request: BuildRequest,
  sentence: Sentence,
  context: BuildContext,
  access: Access,
): Promise<JsonObject> {
  const named = inputsNamedIn(sentence);
  if (named.length === 0) return {};
  const search = searchFor(request, { ...sentence, returns: 'list' }, context, access, BOUNDS_FOR_EXAMPLES);
  const examples = await withExplorer(search, async (explorer) => {
    const among = (stops: Stop[]): (string | undefined)[] =>
      named.map((input) => stops.map(({ screen }) => exampleOn(screen, input)).find(Boolean));
    if (among(explorer.stops).includes(undefined)) await explorer.search();
    const found = among([...(explorer.best ? [explorer.best] : []), ...explorer.stops]);
    if (found.includes(undefined) && !access.session) refuseSignInWall(explorer, search.clues.task);
    return found;
  });
  const lacking = named.filter((_, at) => examples[at] === undefined).map(({ name }) => `"${name}"`);
  if (lacking.length > 0)
    throw new ToolError(
      'build_failed',
      `The site shows no example of ${lacking.join(' or ')}. Give one in \`inputs\`, or \`{}\` if the tool takes none.`,
    );
  const inputs = Object.fromEntries(named.map(({ name }, at) => [name, examples[at]!]));
  context.report(`taking ${JSON.stringify(inputs)} as the example inputs`);
  return inputs;
}

function settleAt(stop: Stop, { goal, clues }: TaskSearch, context: BuildContext): Promise<Inferred> {
  context.report(`reading the rows at ${shownAddress(stop.url)}`);
  return settle(stop, goal.readingAt(stop), new Doubts(context.asker ?? NOBODY, clues.task));
}

/** Explores with nothing to go by but the task's words, and gives the way together with what was picked at its end. */
export async function inferByExploring(given: BuildRequest, context: BuildContext, access: Access): Promise<Capture> {
  const asker = context.asker ?? NOBODY;
  const sentence = parseSentence(given);
  const request = { ...given, inputs: given.inputs ?? (await proposeInputs(given, sentence, context, access)) };
  const search = searchFor(request, sentence, context, access, BOUNDS);
  const { way, inferred } = await withExplorer(search, async (explorer, stopped) => {
    if (!isBeingGuided(asker)) await explorer.search();
    const isFound = explorer.best?.finding.isNear && !isBeingGuided(asker);
    if (!isFound && !access.session) refuseSignInWall(explorer, search.clues.task);
    const stop = isFound ? explorer.best : await guide(explorer, search.clues, asker, !!access.session);
    if (!stop) throw failureOf(explorer, stopped, search.clues.task, BOUNDS);
    return { way: wayTo(stop, explorer), inferred: await settleAt(stop, search, context) };
  });
  return { ...(await captureOf(way, taskOf(request, inferred), search)), inferred };
}

/** Picks the rows in the answer to a request that no page was seen to make. */
export async function inferFromAnswer(
  request: BuildRequest,
  answer: Exchange,
  context: BuildContext,
  access: Access,
): Promise<Inferred | undefined> {
  const moments = [shownAsPage(answer, parseSentence(request).returns)];
  return (await inferFromCapture(request, { moments }, context, access)).inferred;
}

/** Picks the rows on the pages of a recording or a file. */
export async function inferFromCapture(
  request: BuildRequest,
  capture: Capture,
  context: BuildContext,
  access: Access,
): Promise<Capture> {
  const search = searchFor(request, parseSentence(request), context, access, BOUNDS);
  const stops = await stopsOf(
    capture.moments,
    search.goal,
    search.clues,
    fetcherFor(context.engine, access, search.clues),
  );
  // The last page, unless the user went on from the list into one of its rows.
  const stop = stops.slice(-2).findLast(({ finding }) => finding.isNear) ?? stops.at(-1)!;
  return { ...capture, inferred: await settleAt(stop, search, context) };
}
