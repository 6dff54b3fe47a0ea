import { expect } from 'vitest';
import type { JsonObject } from '#recipes';
import { captureTask, compileCapture, validateDraft } from '../../stages/stages.js';
import type { BuildRequest } from '../../spec/types.js';
import type { Engine } from '../../runtime/engine.js';
import type { ClosedQuestion } from '../../questions/types.js';
import { startSite } from '../../runtime/testing/site.js';
import { importTraffic } from '../../traffic/import.js';
import { WriteTool } from '../../write/write-tool.js';

type Request = Omit<BuildRequest, 'url'> & {
  steps?: object[];
  answer?(question: ClosedQuestion): string;
  /** The paths that the build may ask for; any other request counts as a change. */
  reads: RegExp;
  path?: string;
  /** A cURL command, with `SITE` for the site's origin. */
  curl?: string;
  /** What the site answered at the command's address before it was sent, as a HAR has it. */
  before?: object;
};

const stored = <T>(value: T): T => JSON.parse(JSON.stringify(value)) as T;

/** Builds a write tool on a new site, as the build workflow does, and checks that the site was only read. */
export async function buildWrite(engine: Engine, routes: Parameters<typeof startSite>[0], given: Request) {
  const site = await startSite(routes);
  const { network, signal } = site.access;
  const url = site.origin + (given.path ?? '/');
  const recording = given.steps && { steps: [{ type: 'navigate', url }, ...given.steps] };
  const traffic = given.curl
    ? importTraffic({ curl: given.curl.replaceAll('SITE', site.origin) }, url).traffic
    : undefined;
  if (traffic && given.before) {
    const answer = {
      status: 200,
      responseHeaders: { 'content-type': 'application/json' },
      body: JSON.stringify(given.before),
    };
    traffic.unshift({ ...traffic[0]!, ...answer, method: 'GET', requestBody: undefined, sentAt: -1 });
  }
  const request: BuildRequest = { ...given, url, recording, traffic, authority: 'write' };
  const questions: ClosedQuestion[] = [];
  const pictures: Buffer[] = [];
  const ask = (question: ClosedQuestion) =>
    Promise.resolve(questions.push(question) && given.answer?.(question)).then((id) => id || 'none');
  const show = (jpeg: Buffer) => void pictures.push(jpeg);
  const context = { engine, network, signal, asker: { ask, recall: () => undefined }, show, report: () => undefined };
  const changes = () => site.visits.filter(({ method, path }) => !given.reads.test(`${method} ${path}`));

  try {
    const capture = stored(await captureTask(request, context));
    const verdict = await validateDraft(request, stored(await compileCapture(request, capture, [], context)), context);
    if (!verdict.passed) throw new Error(verdict.explanation);
    const loaded = new WriteTool(verdict.tool, engine);
    const send = (input: JsonObject) => loaded.send(input, { network, signal });
    const changesOf = (input: JsonObject) => loaded.changes(input, { network, signal });
    return {
      ...verdict,
      site,
      changesOf,
      strategy: verdict.tool.recipe.strategy,
      loaded,
      send,
      changes,
      questions,
      pictures,
    };
  } finally {
    expect(changes()).toEqual([]);
  }
}
