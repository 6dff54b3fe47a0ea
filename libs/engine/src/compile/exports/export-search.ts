import { ToolError, type Page } from '#recipes';
import { exchangeOf } from '../../capture/exports.js';
import { pageOf } from '../../capture/pages.js';
import { shownAddress } from '../../net/addresses.js';
import { exportsOn } from '../../page/exports.js';
import { longestFirst, rowCount } from '../../paging/rows.js';
import { quote } from '../../probe/calls.js';
import type { Trial } from '../../probe/prober.js';
import { DeadEnd, type Study } from '../../probe/study.js';
import { place } from '../../request/placing.js';
import { shapeOfAddress } from '../../request/shape.js';
import { isUsualCap } from '../../runtime/site-cap.js';
import type { Access } from '../../runtime/types.js';
import { layoutsInExport } from '../../solve/in-export.js';
import { rowsFrom } from '../../solve/reading.js';
import type { BuildContext } from '../../spec/types.js';
import { asText } from '../../values/text.js';
import { plainCandidate, type PlainCandidate, type Witness } from '../candidates/plain.js';
import { compareListings, Reference, type Listing } from '../candidates/agreement.js';
import { surveySource } from '../routes/plain-survey.js';
import type { Source } from '../routes/sources.js';
import { heldToCap } from './caps.js';
import { listPagesOf } from './list-pages.js';

const OFFERS_TRIED = 3;
/** An export that takes longer saves a call nothing, and would hold up the build. */
const LOOK_TIMEOUT_MS = 4000;
const PAGES_FOLLOWED = 60;

function listingOf({ extraction: { step } }: PlainCandidate, { pages, input, isComplete }: Trial): Listing {
  const rows = rowsFrom(step, pages, input);
  if (!rows || pages.length === 0) throw new DeadEnd(`the rows for ${quote(input)} could not be read`);
  return { rows, hasMore: !isComplete, fields: Object.keys(step.fields) };
}

/** Finds an export that gives in one request what a list gives in pages. Where none is offered, nothing is sent. */
export class ExportSearch {
  constructor(
    private readonly study: Study,
    private readonly context: BuildContext,
    private readonly access: Access,
  ) {}

  /** `own` is the best candidate that is built on the site's pages. */
  async replacing(own: PlainCandidate, browser: Witness): Promise<PlainCandidate | undefined> {
    if (!own.isPaged) return undefined;
    for (const source of await this.sourcesFor(own)) {
      const address = shownAddress(source.exchange.url);
      this.study.report(`found the sample in the export ${address}; comparing it with the list's pages`);
      try {
        return await this.proved(source, own, browser);
      } catch (error) {
        if (!(error instanceof DeadEnd)) throw error;
        this.study.report(`gave up the export ${address}: ${error.message}`);
      }
    }
    return undefined;
  }

  /** Those that take the same inputs, and have the sample among no fewer rows than the example's pages. */
  private async sourcesFor({ route, seen, extraction }: PlainCandidate): Promise<Source[]> {
    const { approach, bindings, task } = this.study;
    const carriesInputs = (url: string): boolean => {
      const placed = [...place(bindings, shapeOfAddress(url)).placed];
      return route.carries.every((name) => bindings.some((each) => each.input === name && placed.includes(each)));
    };
    const offers = exportsOn(pageOf(approach.at(-1)!), Object.values(task.inputs).map(asText));
    const addresses = offers.map(({ url }) => url.href).filter(carriesInputs);
    const shown = rowsFrom(extraction.step, seen[0]!.pages, task.inputs)?.length ?? 0;
    const sources = addresses.slice(0, OFFERS_TRIED).map(async (url): Promise<Source[]> => {
      const page = await this.look(url);
      const exchange = page?.format && exchangeOf(url, page);
      const layouts = exchange ? layoutsInExport(pageOf(exchange), task, 'list') : [];
      const isLong = layouts[0] && rowCount(layouts[0].shape, { pages: [layouts[0].page] }) >= shown;
      return isLong ? [{ exchange: exchange!, layouts }] : [];
    });
    return (await Promise.all(sources)).flat();
  }

  private async look(url: string): Promise<Page | undefined> {
    const signal = AbortSignal.any([this.access.signal, AbortSignal.timeout(LOOK_TIMEOUT_MS)]);
    const access = { ...this.access, session: this.study.prober.session, signal };
    try {
      return await this.context.engine.fetch({ url, readsWorkbooks: true }, access);
    } catch (error) {
      this.access.signal.throwIfAborted();
      if (error instanceof ToolError || signal.aborted) return undefined;
      throw error;
    }
  }

  private async proved(source: Source, own: PlainCandidate, browser: Witness): Promise<PlainCandidate> {
    const study = { ...this.study, asker: undefined };
    const reference = new Reference(own, browser, study, this.context);
    const candidate = await plainCandidate(await surveySource(source, study), reference.witness, study);
    if (candidate.isPaged || candidate.extraction.each) throw new DeadEnd('it takes more than one request too');
    const disagreement = await reference.disagreement(candidate);
    if (disagreement) throw new DeadEnd(`for ${quote(disagreement.input)}, ${disagreement.reason}`);
    return this.provedWhole(candidate, own);
  }

  /** Follows the pages of the longest list to their end, where an export that is cut would part from them. */
  private async provedWhole(candidate: PlainCandidate, own: PlainCandidate): Promise<PlainCandidate> {
    const { step } = candidate.extraction;
    const longest = longestFirst(step, candidate.seen)[0]!;
    const [rows, { input }, { format }] = [rowCount(step, longest), longest, longest.pages[0]!];
    const paged = await this.study.prober.observe(own.route, input, PAGES_FOLLOWED, own.extraction.step);
    const listed = listingOf(own, paged);
    const difference = compareListings(listingOf(candidate, longest), listed);
    if (difference) throw new DeadEnd(`for ${quote(input)}, ${difference.reason}`);
    if (rows <= rowCount(own.extraction.step, { pages: paged.pages.slice(0, 1) }))
      throw new DeadEnd('it was never seen to have more than the first page');
    if (isUsualCap(rows, format) && (listed.hasMore || format === 'feed'))
      throw new DeadEnd(`it ends after exactly ${rows} rows, where it may be cut`);
    return heldToCap(
      candidate,
      listed.hasMore ? listed.rows.length : rows,
      await listPagesOf(own, candidate, paged, this.study),
    );
  }
}
