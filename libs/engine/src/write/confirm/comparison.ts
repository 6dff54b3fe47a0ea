import { percentDecoded, type Page } from '#recipes';
import { withoutFragment } from '../../net/addresses.js';
import { looksSignedOut } from '../../page/sign-in-signs.js';
import { isSamePlace, knownPages } from './addresses.js';
import { essence, marksOf, toneOf } from './tone.js';
import type { Attempt } from './types.js';
import { type Notice, type View, viewOf } from './view.js';

/** A page that came after the write, beside those that were read before it. */
export class Comparison {
  readonly view: View;
  /** The form's page. */
  readonly earlier?: View;
  /** This same page before the write. */
  readonly twin?: View;
  private readonly known: View[];
  private readonly news: Notice[];
  private later?: Promise<Comparison | undefined>;

  constructor(
    readonly page: Page,
    readonly attempt: Attempt,
  ) {
    this.view = viewOf(page, attempt);
    this.known = knownPages(attempt).map((known) => viewOf(known, attempt));
    this.earlier = attempt.formPage && this.known[0];
    const isLikeForm = this.view.hasForm && new URL(page.url).pathname === pathOf(this.earlier);
    this.twin = isLikeForm ? this.earlier : this.known.find((known) => isSamePlace(known.page.url, page.url));
    const old = new Set(this.known.flatMap(({ notices }) => notices.map(({ text }) => text)));
    this.news = this.view.notices.filter(({ text }) => !old.has(text));
  }

  /** The page as it is when it is asked for once more. */
  again(): Promise<Comparison | undefined> {
    const { page, attempt } = this;
    return (this.later ??= attempt
      .read(page.url)
      .then((again) => (again?.status === 200 ? new Comparison(again, attempt) : undefined)));
  }

  /** The new notices of a kind, as one text. */
  said(kind: Notice['kind']): string | undefined {
    return (
      [...new Set(this.news.flatMap((notice) => (notice.kind === kind ? notice.text : [])))].join(' ') || undefined
    );
  }

  get isAtForm(): boolean {
    const { formPage, fields } = this.attempt;
    const isSameAddress = formPage !== undefined && withoutFragment(formPage.url) === withoutFragment(this.page.url);
    return fields.length > 0 ? this.view.hasForm : isSameAddress;
  }

  /** The form has all that was sent. For a task that creates or deletes, that is no sign of success. */
  get holdsAll(): boolean {
    const { isCreating, isDestructive } = this.attempt;
    const held = [...this.view.held.values()];
    return !isCreating && !isDestructive && held.length > 0 && held.every(Boolean);
  }

  /** The form has a value of the input that it did not have before. */
  get holdsNewValue(): boolean {
    return [...this.view.held].some(([name, isHeld]) => isHeld && !this.earlier?.held.get(name));
  }

  /** A value of the input is shown, new or not. */
  get showsInput(): boolean {
    return this.view.counts.some((count, at) => count > 0 && !this.isInQuery(at));
  }

  /**
   * A value is shown more often than before on this page, or for a deletion less often. On a page that was not read
   * before, only a value counts that none of the others had.
   */
  get showsChange(): boolean {
    const { view, twin, known, attempt } = this;
    const gains = view.counts.map((count, at) => count - (twin?.counts[at] ?? 0));
    if (attempt.isDestructive) return gains.some((gain) => gain < 0) && gains.every((gain) => gain <= 0);
    const isTelling = (at: number): boolean =>
      !this.isInQuery(at) && (twin !== undefined || !known.some(({ present }) => present[at]));
    const isComplaint = (text: string): boolean => !twin?.mentions.includes(text) && this.soundsBad(text);
    return gains.some((gain, at) => gain > 0 && isTelling(at)) && !view.mentions.some(isComplaint);
  }

  get hasBadHeading(): boolean {
    return this.hasNewHeading && this.soundsBad(this.view.headings);
  }

  get hasGoodHeading(): boolean {
    return this.hasNewHeading && toneOf(this.view.headings, this.attempt.values) === 'good';
  }

  get hasNewHeading(): boolean {
    return !this.known.some(({ headings }) => headings === this.view.headings);
  }

  get isSignIn(): boolean {
    const hadNone = !this.earlier?.asksForPassword;
    return hadNone && this.view.asksForPassword && !this.isAtForm && looksSignedOut(this.page);
  }

  /** A page may show what its address says, whatever the site has stored. */
  private isInQuery(at: number): boolean {
    return essence(percentDecoded(new URL(this.page.url).search)).includes(marksOf(this.attempt.values)[at]!);
  }

  private soundsBad(text: string): boolean {
    return ['bad', 'mixed'].includes(toneOf(text, this.attempt.values));
  }
}

function pathOf(view: View | undefined): string | undefined {
  return view && new URL(view.page.url).pathname;
}
