import type { Page } from '#recipes';
import { compareListings, type Listing } from './agreement.js';
import type { HttpRoute, Trial } from '../../probe/prober.js';
import { placesIn } from '../../solve/locate.js';
import { rowsFrom } from '../../solve/reading.js';
import type { Study } from '../../probe/study.js';
import { spread } from '../../values/text.js';
import { recipeOf } from './candidate.js';
import type { PlainCandidate } from './plain.js';

const LISTS_COMPARED = 5;
/** Each of them may be long. */
const PAGES_COMPARED = 2;

/** Tries other requests for a finished candidate, which must give the lists that it gave. */
export class Variants {
  /** Longest first. */
  readonly lists: Trial[];

  constructor(
    readonly candidate: PlainCandidate,
    private readonly study: Study,
  ) {
    this.lists = candidate.seen.toSorted((a, b) => this.count(b.pages) - this.count(a.pages));
  }

  count(pages: Page[]): number {
    return placesIn(this.candidate.extraction.step, pages).length;
  }

  /** What the route gives for a known list's input, if the candidate's checks pass and the rows are the same, in order. */
  async sameList(route: HttpRoute, known: Trial, maxPages = PAGES_COMPARED): Promise<Trial | undefined> {
    const checks = [...(route.checks ?? []), ...this.candidate.reading.filter(({ op }) => op !== 'each')];
    const trial = await this.study.prober.observe({ ...route, checks }, known.input, maxPages);
    const [ours, theirs] = [this.listingOf(trial), this.listingOf(known)];
    return !trial.error && ours && theirs && !compareListings(ours, theirs) ? trial : undefined;
  }

  /** The candidate on this route, if that gives the same for long lists and short ones. */
  async adopt(route: HttpRoute): Promise<PlainCandidate | undefined> {
    const trials = await Promise.all(spread(this.lists, LISTS_COMPARED).map((known) => this.sameList(route, known)));
    if (trials.includes(undefined)) return undefined;
    const { guards, reading } = this.candidate;
    return { ...this.candidate, route, recipe: recipeOf(route, guards, reading) };
  }

  private listingOf({ pages, input, isComplete }: Trial): Listing | undefined {
    const { step } = this.candidate.extraction;
    const rows = rowsFrom(step, pages, input);
    return rows && { rows, hasMore: !isComplete, fields: Object.keys(step.fields) };
  }
}
