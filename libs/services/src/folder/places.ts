import type { ToolDefinition } from '#recipes';
import type { Login } from '../domain/login.js';
import { parseAddress, SITES_PATH } from './files.js';
import { refuse } from './refuse.js';
import { isUsedBy, type Move, originOf, prefixOf } from './relocate.js';

export interface Site {
  name: string;
  /** Its address in the files. */
  home: string;
  /** Its address in this environment. */
  address: string;
}

/** What this environment remembers for the names in a folder. */
export interface Bindings {
  sites: Site[];
  logins: { name: string; id: string }[];
}

export const toHere = (sites: Site[]): Move[] => sites.map(({ home, address }) => ({ from: home, to: address }));
export const toFiles = (sites: Site[]): Move[] => sites.map(({ home, address }) => ({ from: address, to: home }));

export function freeName(wanted: string, isTaken: (name: string) => boolean): string {
  for (let count = 1; ; count++) {
    const name = count === 1 ? wanted : `${wanted}-${count}`;
    if (!isTaken(name)) return name;
  }
}

/** Turns a folder's names for sites and logins into this environment's addresses and ids, and back. */
export class Places {
  private readonly sites: Map<string, Site>;
  private readonly logins: Map<string, string>;

  /** `shared` are the logins that are nobody's personal one. */
  constructor(
    stored: Bindings,
    private readonly homes: Map<string, string>,
    private readonly shared: Login[],
  ) {
    this.sites = new Map(
      stored.sites.flatMap((site) => withHome(site, homes.get(site.name))).map((site) => [site.name, site]),
    );
    const left = stored.logins.filter(({ id }) => shared.some((login) => login.id === id));
    this.logins = new Map(left.map(({ name, id }) => [name, id]));
  }

  get bindings(): Bindings {
    return { sites: [...this.sites.values()], logins: Array.from(this.logins, ([name, id]) => ({ name, id })) };
  }

  copy(): Places {
    return new Places(this.bindings, this.homes, this.shared);
  }

  bindSite(name: string, address: string): void {
    const home = this.homes.get(name) ?? refuse(`${SITES_PATH} has no site "${name.slice(0, 100)}"`);
    this.sites.set(name, { name, home, address: parseAddress(address, `The site ${name}`) });
  }

  bindOthersAsWritten(): void {
    for (const [name, home] of this.homes) if (!this.sites.has(name)) this.bindSite(name, home);
  }

  /** `login` is an id, or the name of one login. */
  bindLogin(name: string, login: string): void {
    const [found, other] = this.shared.filter((each) => each.id === login || each.name === login);
    if (!found || other) refuse(`There is no single shared login with the id or name "${login.slice(0, 100)}"`);
    this.logins.set(name, found.id);
  }

  /** The sites of a file's tool, its own first. None is guessed: production must not come to ask staging. */
  sitesInFile(tool: ToolDefinition): Site[] {
    const homes = Array.from(this.homes, ([name, home]) => ({ name, home }));
    const named = originsOf(tool).flatMap((origin) => {
      const fits = fitting(tool, origin, homes, ({ home }) => home);
      return fits.length > 0 ? fits : refuse(`${SITES_PATH} has no site for its address ${origin}`);
    });
    const unbound = named.filter(({ name }) => !this.sites.has(name)).map(({ name, home }) => `${name} (${home})`);
    if (unbound.length > 0) refuse(`Give this environment's address for the site ${unbound.join(' and ')}`);
    return named.map(({ name }) => this.sites.get(name)!);
  }

  /** The sites of a tool that is here, its own first. They are those that it had `before`, as long as it stays there. */
  sitesOfTool(tool: ToolDefinition, droplet: string, before: Site[] = []): Site[] {
    return originsOf(tool).flatMap((origin) => {
      const kept = before.filter(({ address }) => originOf(address) === origin);
      const fits = kept.length > 0 ? kept : fitting(tool, origin, this.bindings.sites, ({ address }) => address);
      return fits.length > 0 ? fits : this.addSite(tool, origin, droplet);
    });
  }

  /** A name that has no login yet takes the only one that there is for its site. */
  loginFor(name: string, site: string): string {
    const ofSite = this.shared.filter((login) => login.site === site).map(({ id }) => id);
    const bound = this.logins.get(name);
    if (bound && ofSite.includes(bound)) return bound;
    const [only] = ofSite;
    if (!only) refuse(`Add a login for ${site}, which it needs as "${name}"`);
    if (ofSite.length > 1 || [...this.logins.values()].includes(only))
      refuse(`Say which login for ${site} is "${name}": ${ofSite.join(' or ')}`);
    this.logins.set(name, only);
    return only;
  }

  nameOfLogin(id: string, site: Site, before?: string): string {
    const names = this.bindings.logins.filter((each) => each.id === id).map(({ name }) => name);
    const isFree = (name: string): boolean => !this.logins.has(name);
    const name =
      (before !== undefined && (names.includes(before) || (names.length === 0 && isFree(before)))
        ? before
        : names[0]) ?? freeName(site.name, (each) => !isFree(each));
    this.logins.set(name, id);
    return name;
  }

  private addSite(tool: ToolDefinition, origin: string, droplet: string): Site {
    const unbound = [...this.homes].filter(([name]) => !this.sites.has(name));
    const [known] = fitting(tool, origin, unbound, ([, home]) => home);
    const name = known?.[0] ?? freeName(droplet, (each) => this.sites.has(each) || this.homes.has(each));
    const site = { name, home: known?.[1] ?? origin, address: known?.[1] ?? origin };
    this.sites.set(name, site);
    return site;
  }
}

function withHome(site: Site, home = site.home): Site[] {
  // Another folder may have the same name for another site.
  if (originOf(home) !== originOf(site.home)) return [];
  // Where the files were made, a prefix that is added to an address says where the site has been all along.
  return [{ name: site.name, home, address: site.address === site.home ? home : site.address }];
}

function originsOf({ site, origins }: ToolDefinition): string[] {
  return [...new Set([site, ...origins])];
}

/** Of the sites on one origin: those under whose prefix the tool has pages, or else the one without a prefix. */
function fitting<Place>(
  tool: ToolDefinition,
  origin: string,
  places: Place[],
  addressOf: (place: Place) => string,
): Place[] {
  const there = places.filter((place) => originOf(addressOf(place)) === origin);
  const used = there.filter((place) => prefixOf(addressOf(place)) !== '' && isUsedBy(tool, addressOf(place)));
  return used.length > 0 ? used : there.filter((place) => addressOf(place) === origin).slice(0, 1);
}
