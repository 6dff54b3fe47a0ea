import { STRATEGIES, type JsonObject, type Strategy } from '#recipes';
import type { Draft, Rejection } from '../spec/types.js';
import {
  browserCandidate,
  browserLike,
  browserOverhearing,
  endingLike,
  surveyBrowser,
  type BrowserSurvey,
} from './candidates/browser.js';
import type { Candidate } from './candidates/candidate.js';
import { withLargerPages } from './candidates/larger-pages.js';
import { plainCandidate, type PlainCandidate, type Witness } from './candidates/plain.js';
import { provedUncut } from './exports/caps.js';
import type { ExportSearch } from './exports/export-search.js';
import { defineTool } from '../spec/definition.js';
import type { OfficialApi } from './official/official-api.js';
import { checkNoPreview } from '../paging/preview.js';
import { teachersOfPaging } from '../paging/teachers.js';
import type { Trial } from '../probe/prober.js';
import { visitAgain, type BrowserVisit } from './routes/browser-survey.js';
import { strategyOf, surveySource, type PlainSurvey } from './routes/plain-survey.js';
import type { Source } from './routes/sources.js';
import { forField } from '../solve/doubts.js';
import { placesIn } from '../solve/locate.js';
import { rowsFrom } from '../solve/reading.js';
import { coverage, type Layout } from '../solve/types.js';
import { inputsWithOddRows, isRedrawn } from './novelty.js';
import { CutList, DeadEnd, Unpaged, Unrepeated, type Study } from '../probe/study.js';
import { spread, unique } from '../values/text.js';
import { followUpSource } from './routes/follow-ups.js';
import { observeTwins } from './inputs/twins.js';

const BROWSER_PROBES = 3;
const UNUSED_KEPT = 10;

/** The inputs that can teach the browser most: a long list, and rows of another shape than the example's. */
function inputsForBrowser(survey: PlainSurvey | undefined, study: Study): JsonObject[] {
  const { probes, evidence } = study;
  if (!survey) return unique([...evidence, ...probes.study.slice(0, BROWSER_PROBES * 2)]);
  const { shape } = survey.layouts[0]!;
  const size = ({ pages }: Trial): number => placesIn(shape, pages).length;
  const [example, ...others] = survey.firstPages.filter((trial) => size(trial) > 0) as [Trial, ...Trial[]];
  const longestFirst = others.toSorted((a, b) => size(b) - size(a));
  if (shape.op === 'select') return unique([...evidence, ...teachersOfPaging([example, ...others], shape, study)]);
  const membersOf = ({ pages }: Trial): string =>
    unique(pages[0]!.text.match(/"\w+":(null|""|\[\]|[[{])?/g) ?? [])
      .sort()
      .join();
  const novel = unique([example, ...longestFirst], membersOf).slice(1);
  const teachers = unique([...longestFirst.slice(0, 2), ...novel]).slice(0, BROWSER_PROBES);
  return unique([...evidence, ...teachers.map(({ input }) => input)]);
}

/** An input for which the field cannot be read, or is in doubt, is left out. */
function valuesOf(field: string, { extraction }: Candidate, seen: Trial[]): Witness['shown'] {
  return (Object.hasOwn(extraction.step.fields, field) ? seen : []).flatMap(({ input, pages }) => {
    const rows = rowsFrom(forField(extraction.step, field), pages, input);
    return rows ? { input, rows } : [];
  });
}

function witnessOf(survey: BrowserSurvey | undefined, candidate: Candidate | undefined): Witness {
  const shown = (candidate ? survey!.seen : []).flatMap(({ input, pages, isComplete }) => {
    const rows = isComplete && rowsFrom(candidate!.extraction.step, pages, input);
    return rows ? { input, rows } : [];
  });
  const elsewhere = candidate && ((field: string) => Promise.resolve(valuesOf(field, candidate, survey!.seen)));
  return { shown, elsewhere, isShown: candidate !== undefined, proof: survey?.proof };
}

function price({ recipe }: Candidate): number {
  return STRATEGIES.indexOf(recipe.strategy) + (recipe.steps.some(({ op }) => op === 'each') ? 2.5 : 0);
}

/** Builds a candidate for each source and one for the browser, and keeps the reason for each that cannot be built. */
export class Compiler {
  private readonly rejections: Rejection[] = [];
  private isCut = false;

  constructor(
    private readonly study: Study,
    private readonly official: OfficialApi,
    private readonly exports: ExportSearch,
  ) {}

  /** `shown` is where the rendered page has the sample, if it does. */
  async compile(sources: Source[], shown: Layout | undefined): Promise<Draft> {
    const { study } = this;
    const visit = shown && (await this.attempt('browser_script', 'the page', () => visitAgain(shown, study)));
    if (visit) await observeTwins(visit.route, study);
    const surveys: PlainSurvey[] = [];
    for (const source of sources) surveys.push(...(await this.survey(source, visit)));

    study.report('learning how the list is paged and read');
    const own = surveys.at(-1);
    const markup = surveys.find(({ layouts }) => layouts[0]!.shape.op === 'select');
    const oddInputs = markup ? inputsWithOddRows(markup.firstPages, markup.layouts[0]!.shape) : [];
    const browsing =
      visit &&
      (await this.attempt('browser_script', 'the page', () =>
        surveyBrowser(visit, unique([...inputsForBrowser(own, study), ...oddInputs]), study),
      ));
    study.rendered.push(...(browsing?.seen.flatMap(({ pages }) => pages) ?? []));
    const isFirstRowsOnly = browsing?.proof && surveys.every(({ exchange }) => exchange.kind !== 'data');
    const followUp = isFirstRowsOnly && (await followUpSource(browsing.proof!, coverage(shown!), study));
    if (followUp) surveys.push(...(await this.survey(followUp)));
    const served =
      markup &&
      (await this.plain(markup, { shown: [], proof: browsing?.proof }, !isRedrawn(markup, browsing?.seen ?? [])));
    if (served && !served.isPaged && study.returns === 'list')
      await checkNoPreview(served.seen, served.extraction.step, study);
    // The browser tries fewer inputs, and may not pass for not having met the list that was cut.
    const isBlind = this.isCut && !browsing?.route.fetch.paginate;
    const browser = isBlind
      ? undefined
      : browsing &&
        ((served && browserLike(served, markup.firstPages[0]!, browsing, study)) ??
          (await this.attempt('browser_script', 'the page', () =>
            browserCandidate(browsing, study, (field) => this.valuesInData(surveys, field)),
          )));

    const plain: PlainCandidate[] = [];
    for (const survey of surveys) {
      const candidate = survey === markup ? served : await this.plain(survey, witnessOf(browsing, browser));
      if (candidate) plain.push(candidate);
    }
    const [best] = plain.toSorted((a, b) => price(a) - price(b));
    const isExport = study.approach.at(-1)!.isExport;
    const official = isExport ? undefined : await this.official.candidates(best, witnessOf(browsing, browser));
    this.rejections.push(...this.official.rejections);
    const overhearing = browsing && best && browserOverhearing(best, browsing);
    // The candidate that it is made from stays, in case validation finds a fault in the export or the larger pages.
    const larger = official
      ? undefined
      : best &&
        ((await this.exports.replacing(best, witnessOf(browsing, browser))) ?? (await withLargerPages(best, study)));
    const all = [...(official ?? []), ...plain.flatMap((each) => (each === best && larger ? [larger, each] : each))];
    const readsHiddenRows = [...all, browser].some((each) => each?.extraction.readsHiddenRows);
    return { ...this.draftOf(all, browser ? endingLike(browser, plain) : overhearing), oddInputs, readsHiddenRows };
  }

  private async survey(source: Source, visit?: BrowserVisit): Promise<PlainSurvey[]> {
    const address = source.exchange.url.split('?')[0]!;
    this.study.report(`found the sample in ${address}; trying it on other inputs`);
    const survey = await this.attempt(strategyOf(source), address, () => surveySource(source, this.study, visit));
    return survey ? [survey] : [];
  }

  private plain(survey: PlainSurvey, witness: Witness, mayAsk = true): Promise<PlainCandidate | undefined> {
    return this.attempt(survey.route.strategy, survey.exchange.url.split('?')[0]!, async () => {
      const study = mayAsk ? this.study : { ...this.study, asker: undefined };
      const candidate = await plainCandidate(survey, witness, study);
      return study.approach.at(-1)!.isExport && study.returns === 'list' ? provedUncut(candidate, study) : candidate;
    });
  }

  /** What a script's answer gives when it is read without the page's help. */
  private async valuesInData(surveys: PlainSurvey[], field: string): Promise<Witness['shown']> {
    const data = surveys.find(({ layouts }) => layouts[0]!.shape.op === 'map');
    const unasked = { ...this.study, asker: undefined };
    const candidate = await (data && plainCandidate(data, { shown: [] }, unasked))?.catch((error: unknown) => {
      if (!(error instanceof DeadEnd)) throw error;
    });
    return candidate ? valuesOf(field, candidate, candidate.seen) : [];
  }

  private draftOf(plain: Candidate[], browser: Candidate | undefined): Draft {
    const { task, returns, probes, evidence } = this.study;
    const all = [...plain.sort((a, b) => price(a) - price(b)), ...(browser ? [browser] : [])];
    const onPage = (all[0]?.extraction.alternatives ?? []).filter(
      (input) => ![task.inputs, ...evidence].some((used) => JSON.stringify(used) === JSON.stringify(input)),
    );
    return {
      candidates: all.map((each) =>
        defineTool(task, returns, each.recipe, each === browser ? undefined : browser?.recipe, each.canaries),
      ),
      unusedInputs: unique([...probes.unused, ...spread(onPage, UNUSED_KEPT)], (input) => JSON.stringify(input)),
      failedInputs: evidence,
      unmatchedInputs: probes.unmatched,
      rejections: this.rejections,
    };
  }

  private async attempt<T>(strategy: Strategy, what: string, build: () => Promise<T>): Promise<T | undefined> {
    try {
      return await build();
    } catch (error) {
      if (!(error instanceof DeadEnd)) throw error;
      this.isCut ||= error instanceof CutList;
      this.rejections.push({
        strategy,
        reason: `${what}: ${error.message}`,
        ...(error instanceof Unpaged && { isUnpaged: true }),
        ...(error instanceof Unrepeated && { isUnrepeated: true }),
      });
      this.study.report(`gave up ${strategy} for ${what}: ${error.message}`);
      return undefined;
    }
  }
}
