import { PAGES_STUDIED } from '../../paging/rows.js';
import { SITE_MAXIMUM, sizeSettings, withValue, type SizeSetting } from '../../paging/page-size.js';
import type { HttpRoute, Trial } from '../../probe/prober.js';
import type { Study } from '../../probe/study.js';
import { unique } from '../../values/text.js';
import type { PlainCandidate } from './plain.js';
import { Variants } from './variants.js';

const SETTINGS_TRIED = 2;
const OFFERS_TRIED = 2;
/** For a request that has a size, where the site does not say which others it takes. */
const GUESSED_SIZES = [200, 100, 50];

/** Finds the largest value of one setting at which no row can be lost unnoticed. */
class Enlargement {
  private readonly longest: Trial;
  /** The rows of that list's first page as the site serves it now. */
  private readonly usual: number;
  private readonly isOffset: boolean;

  constructor(
    private readonly variants: Variants,
    private readonly setting: SizeSetting,
    private readonly study: Study,
  ) {
    this.longest = variants.lists[0]!;
    this.usual = this.firstPageOf(this.longest);
    this.isOffset = 'step' in variants.candidate.route.fetch.paginate!;
  }

  async largest(): Promise<PlainCandidate | undefined> {
    const { sent, offered } = this.setting;
    const guessed = sent === undefined ? [] : GUESSED_SIZES.map(String);
    const sizes = unique([...offered.slice(0, OFFERS_TRIED), ...guessed]).filter((size) => this.isLarger(size));
    if (sizes.length === 0 || !(await this.pagesAtOtherSize())) return undefined;
    for (const size of sizes) {
      const safe = await this.safeSize(size);
      const larger = safe && this.isLarger(safe) ? await this.variants.adopt(this.routeAt(safe)) : undefined;
      if (larger) return larger;
    }
    return undefined;
  }

  private isLarger(size: string): boolean {
    const present = Number(this.setting.sent ?? this.usual);
    return SITE_MAXIMUM.test(size) ? size !== this.setting.sent : Number(size) > present;
  }

  /** Whether a list runs on rightly from a page of another size. A next link, for one, may forget the size. */
  private async pagesAtOtherSize(): Promise<boolean> {
    const rows = this.variants.count(this.longest.pages);
    const half = Math.floor(rows / 2);
    // Some sites take only the sizes that they offer.
    const sizes = [...this.setting.offered.map(Number).filter((size) => size < rows), half + 1, half].filter(
      (size) => size > 1 && size < rows && size !== this.usual,
    );
    for (const size of unique(sizes).slice(0, OFFERS_TRIED)) {
      const trial = await this.variants.sameList(this.routeAt(String(size)), this.longest, PAGES_STUDIED);
      if (trial && this.firstPageOf(trial) === size && this.variants.count(trial.pages) > size) return true;
    }
    return false;
  }

  /**
   * A site may serve fewer rows than it is asked for, and then skip or deny the rest. So a size stands only if the site
   * offers it, or a stated total would show the loss. Otherwise it is cut down to a page that was seen.
   */
  private async safeSize(size: string): Promise<string | undefined> {
    const { extraction } = this.variants.candidate;
    const served = this.firstPageOf(await this.study.prober.observe(this.routeAt(size), this.longest.input));
    const isPaged = this.variants.count(this.longest.pages) > this.usual;
    if (served < this.usual || (isPaged && served === this.usual)) return undefined;

    const isCut = served < Math.min(Number(size), this.variants.count(this.longest.pages));
    const isOffered = this.setting.offered.includes(size);
    const isTrusted = this.isOffset ? isOffered && !SITE_MAXIMUM.test(size) : isOffered || !!extraction.step.total;
    return isTrusted && !isCut ? size : String(served);
  }

  private routeAt(size: string): HttpRoute {
    const { route } = this.variants.candidate;
    const { keys, sent } = this.setting;
    const fetch = withValue(route.fetch, keys, typeof sent === 'number' && Number(size) ? Number(size) : size);
    const isStep = this.isOffset && !SITE_MAXIMUM.test(size);
    return { ...route, fetch: isStep ? withValue(fetch, ['paginate', 'step'], Number(size)) : fetch };
  }

  private firstPageOf({ pages }: Trial): number {
    return this.variants.count(pages.slice(0, 1));
  }
}

/** The candidate with the largest pages that give the same lists, if its request or the site's page has a size to set. */
export async function withLargerPages(candidate: PlainCandidate, study: Study): Promise<PlainCandidate | undefined> {
  const { fetch } = candidate.route;
  // A form sends its own values for the later pages.
  if (!fetch.paginate || 'submit' in fetch.paginate) return undefined;
  const variants = new Variants(candidate, study);
  for (const setting of sizeSettings(fetch, study.approach).slice(0, SETTINGS_TRIED)) {
    const larger = await new Enlargement(variants, setting, study).largest();
    if (larger) return larger;
  }
  return undefined;
}
