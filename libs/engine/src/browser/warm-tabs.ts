import type { Access } from '../net/types.js';
import type { Tab } from './tab.js';

/** Long enough to bridge the thinking between two runs of a build. */
const KEPT_FOR_MS = 8000;

interface Kept<Owner> {
  tab: Tab;
  owner: Owner;
  access: Access;
  /** The session's, as the tab was given its cookies. */
  renewedAt?: number;
  isReady: Promise<boolean>;
  timer: NodeJS.Timeout;
}

function isSameAccess(a: Access, b: Access): boolean {
  return (
    a.series === b.series && a.session === b.session && a.site === b.site && String(a.origins) === String(b.origins)
  );
}

/** Tabs between two runs of one series. A used tab has the site's scripts compiled, which is most of a visit's cost. */
export class WarmTabs<Owner> {
  private readonly kept = new Set<Kept<Owner>>();

  constructor(private readonly discard: (tab: Tab, owner: Owner) => void) {}

  keep(tab: Tab, owner: Owner, access: Access): void {
    const entry: Kept<Owner> = {
      tab,
      owner,
      access,
      renewedAt: access.session?.renewedAt,
      isReady: tab.forget().then(
        () => true,
        () => false,
      ),
      timer: setTimeout(() => this.drop(entry), KEPT_FOR_MS).unref(),
    };
    this.kept.add(entry);
  }

  async take(access: Access): Promise<{ tab: Tab; owner: Owner } | undefined> {
    const entry = [...this.kept].find((each) => isSameAccess(each.access, access));
    if (!entry) return undefined;
    this.kept.delete(entry);
    clearTimeout(entry.timer);
    if ((await entry.isReady) && entry.renewedAt === access.session?.renewedAt) return entry;
    this.discard(entry.tab, entry.owner);
    return undefined;
  }

  private drop(entry: Kept<Owner>): void {
    this.kept.delete(entry);
    this.discard(entry.tab, entry.owner);
  }
}
