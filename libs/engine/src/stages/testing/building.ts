import { expect } from 'vitest';
import type { JsonObject, Recipe, Row } from '#recipes';
import type { SessionSource } from '../../net/types.js';
import type { Asker } from '../../questions/types.js';
import { sharedEngine, startSite } from '../../runtime/testing/site.js';
import { withSession } from '../../session/with-session.js';
import { withMissingValues } from '../explanation.js';
import { Proposing } from '../proposing.js';
import type { BuildRequest, Rejection } from '../../spec/types.js';
import { inBed, named, priced } from './nursery.js';

export const click = (selector: string) => ({ type: 'click', selectors: [[selector]] });
export const change = (selector: string, value: string) => ({ type: 'change', selectors: [[selector]], value });

type Request = Omit<BuildRequest, 'url' | 'task'> & {
  task?: string;
  /** Where it starts. */
  path?: string;
  steps?: object[];
  sessions?: SessionSource;
  asker?: Asker;
  prepare?: (origin: string) => void;
};

export const byBed: Request = {
  inputs: { bed: 'Shade' },
  sample: priced(inBed('Shade').slice(0, 2)),
  steps: [change('#bed', 'Shade'), click('form button')],
};

export const bySearch: Request = {
  inputs: { word: 'Giant' },
  sample: priced(named('Giant').slice(0, 2)),
  steps: [change('#q', 'Giant'), click('form button')],
};

/** These start on the list, which halves a build. */
export const atBed: Request = { ...byBed, path: '/?bed=Shade', steps: [] };
export const atSearch: Request = { ...bySearch, path: '/?q=Giant', steps: [] };

const sorted = (rows: unknown) => (rows as Row[]).map((row) => JSON.stringify(row)).sort();

/** Builds a tool on a new site, as the build workflow does. A failed build throws its explanation. */
export async function build(
  routes: Parameters<typeof startSite>[0],
  { steps, sessions, asker, prepare, path = '/', ...given }: Request,
) {
  const site = await startSite(routes);
  const engine = sharedEngine();
  prepare?.(site.origin);
  const { network, signal } = site.access;
  const url = site.origin + path;
  const recording = steps && { steps: [{ type: 'navigate', url }, ...steps] };
  const traffic = given.traffic?.map((exchange) => ({ ...exchange, url: site.origin + exchange.url }));
  const request = { url, task: 'List the plants.', recording, ...given, traffic };
  const context = { engine, network, signal, sessions, asker, report: () => undefined };

  const stage = () => new Proposing(request, context);
  const capture = await stage().capture();
  const evidence: Rejection[] = [];
  for (let round = 1; ; round++) {
    const verdict = await stage().validate(async () => capture, await stage().compile(capture, evidence), round === 3);
    if (verdict.passed) {
      const tool = engine.load(verdict.tool);
      const call = async (input: JsonObject) =>
        (await withSession(sessions, (session) => tool.call(input, { network, signal, session, fallback: false })))
          .result;
      const expectRows = async (input: JsonObject, rows: object[]) =>
        expect(sorted(await call(input))).toEqual(sorted(rows));
      const run = (recipe: Recipe, input: JsonObject) => engine.run(recipe, { ...site.access, input });
      return { ...verdict, run, site, strategy: verdict.tool.recipe.strategy, call, expectRows };
    }
    if (!verdict.canRetry) {
      const { explanation, missing, outline } = withMissingValues(verdict, request, capture) as typeof verdict;
      throw Object.assign(new Error(explanation), { missing, outline });
    }
    evidence.push(...verdict.rejections);
  }
}

export type Built = Awaited<ReturnType<typeof build>>;

export async function expectEveryBed(
  { expectRows }: Built,
  beds = ['Border', 'Herbs & Roots', 'Pond', 'Alpine', 'Orchard'],
) {
  for (const bed of beds) await expectRows({ bed }, priced(inBed(bed)));
}
