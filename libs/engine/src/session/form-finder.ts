import { containing } from '../lexicon/match.js';
import { SIGN_IN_SCREEN } from '../lexicon/sign-in.js';
import type { Screen } from './screen-script.js';
import { asksForSomething, type SignInPage } from './sign-in-page.js';
import type { SignInRoute } from './sign-in-route.js';

const FORM_WAIT_MS = 4000;
const MAX_OWN_OPENERS = 4;
const MAX_CLICKS = 10;

/** A form at an origin that the password is not known to belong to, and the controls that lead there. */
interface Door {
  origin: string;
  trail: string[];
  hasPassword: boolean;
}

export interface Search {
  screen: Screen;
  isFound: boolean;
  /** Where else there are forms, if none of them is surely the login's. */
  others: string[];
}

/** Finds the form that the password belongs in. Where a site offers several providers, it does not guess. */
export class FormFinder {
  private readonly tried = new Set<string>();
  private readonly doors: Door[] = [];
  /** The controls that were clicked on the way to the page. */
  private trail: string[] = [];
  /** The ways to pages on which other controls were left untried. */
  private readonly forks: string[][] = [];

  constructor(
    private readonly page: SignInPage,
    private readonly route: SignInRoute,
    private readonly url: string,
    private readonly isKnownToProvider: boolean,
  ) {}

  async find(): Promise<Search> {
    const { page, route } = this;
    await this.open();
    for (;;) {
      const screen = await this.look();
      const hasForm = screen.hasPassword || screen.hasUsername;
      if (hasForm ? this.isMeant() : this.needsNoForm(screen)) return { screen, isFound: true, others: [] };
      if (page.isUnauthorized && page.isAtSite && !hasForm && screen.openers.length === 0) return this.choose(screen);
      if (this.isBack(screen)) return { screen, isFound: false, others: [] };
      if (hasForm) this.doors.push({ origin: page.origin, trail: this.trail, hasPassword: screen.hasPassword });
      if (route.departure) this.doors.push({ origin: route.departure, trail: [], hasPassword: true });
      route.departure = undefined;

      // Another provider's form is not left by its own buttons.
      const untried = hasForm && !page.isAtSite && !route.provider ? [] : this.untried(screen);
      const [next] = untried;
      if (this.tried.size >= (route.visited.length > 0 ? MAX_CLICKS : MAX_OWN_OPENERS + screen.providers))
        return this.choose(screen);
      if (next !== undefined) {
        if (untried.length > 1) this.forks.push(this.trail);
        this.tried.add(next);
        await this.click(screen, next);
      } else if (this.forks.length > 0 && (this.doors.length > 0 || !page.isAtSite))
        await this.follow(this.forks.pop()!);
      else return this.choose(screen);
    }
  }

  /** The provider's session has led past its form. */
  needsNoForm(screen: Screen): boolean {
    if (!this.isKnownToProvider || this.route.visited.length === 0) return false;
    return this.page.isAtSite ? screen.hasSignOut : screen.asksToAgree || screen.codeBoxes > 0;
  }

  /** No provider has asked for anything, and the site now offers no way in. Its other controls are not to be tried. */
  isBack(screen: Screen): boolean {
    const { page, route, doors } = this;
    const hasPassed =
      this.isKnownToProvider && route.visited.length > 0 && doors.every(({ origin }) => origin === route.site);
    const offersWayIn = screen.openers.some((opener) => containing(SIGN_IN_SCREEN.signIn).test(opener));
    return hasPassed && page.isAtSite && !asksForSomething(screen) && !offersWayIn;
  }

  private isMeant(): boolean {
    const { page, route } = this;
    const isOnlyWay = this.forks.length === 0 && this.doors.length === 0;
    return route.takesPassword(page.origin) && (route.provider !== undefined || page.isAtSite || isOnlyWay);
  }

  /** A form for the name alone may lead on to the provider. */
  private async choose(screen: Screen): Promise<Search> {
    const { route, doors } = this;
    const usable = doors.filter(({ origin, hasPassword }) => route.takesPassword(origin) || !hasPassword);
    const own = usable.find(({ origin }) => origin === route.site);
    const door = own ?? (new Set(usable.map(({ origin }) => origin)).size === 1 ? usable[0] : undefined);
    const others = [...new Set(doors.map(({ origin }) => origin))];
    if (!door) return { screen, isFound: false, others };
    await this.follow(door.trail);
    const form = await this.page.watch(asksForSomething, FORM_WAIT_MS);
    return { screen: form, isFound: asksForSomething(form) && this.page.origin === door.origin, others };
  }

  private untried({ openers, providers }: Screen): string[] {
    const mayLeave = this.route.provider !== this.route.site;
    return openers.slice(0, openers.length - (mayLeave ? 0 : providers)).filter((opener) => !this.tried.has(opener));
  }

  private look(): Promise<Screen> {
    const startedAt = Date.now();
    // After a click, a dialog gets a moment to open before the next control is tried. So does a form beside providers.
    const hasWaited = ({ openers, providers }: Screen): boolean =>
      (this.tried.size === 0 && openers.length > providers) || Date.now() - startedAt > FORM_WAIT_MS / 3;
    const isReady = (now: Screen): boolean =>
      asksForSomething(now) ||
      this.needsNoForm(now) ||
      (this.page.isUnauthorized && now.openers.length === 0) ||
      (this.untried(now).length > 0 && hasWaited(now));
    return this.page.watch(isReady, FORM_WAIT_MS);
  }

  private async open(): Promise<void> {
    this.trail = [];
    await this.page.open(this.url);
    // A sign-in page that has moved is still linked from the site's front page.
    if (![404, 410].includes(this.page.tab.status)) return;
    const { hasPassword, hasUsername, openers } = await this.page.watch(() => true, 0);
    if (!hasPassword && !hasUsername && openers.length === 0) await this.page.open(this.route.site);
  }

  private async click({ openers }: Screen, opener: string): Promise<void> {
    this.trail = [...this.trail, opener];
    await this.page.click(`opener-${openers.indexOf(opener)}`);
  }

  private async follow(trail: string[]): Promise<void> {
    await this.open();
    for (const opener of trail) {
      const screen = await this.page.watch(({ openers }) => openers.includes(opener), FORM_WAIT_MS);
      if (screen.openers.includes(opener)) await this.click(screen, opener);
    }
  }
}
