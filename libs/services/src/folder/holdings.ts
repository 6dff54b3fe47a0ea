import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { canonical, type Chain, parseChainFile, parseToolDefinition } from '#recipes';
import { Gate } from '../access/gate.js';
import { type Caller, may } from '../domain/policy.js';
import { Catalog } from '../catalog/catalog.js';
import { splitName } from '../domain/names.js';
import { ToolRepository } from '../catalog/tool.repository.js';
import { ToolStates } from '../heals/tool-states.js';
import { LoginRepository } from '../access/login.repository.js';
import { type AnyDefinition, type AnyVersion, hasRecipe, isChain } from '../domain/version.js';
import type { Watch } from '../domain/watch.js';
import { WatchRepository } from '../events/watch.repository.js';
import type { Address } from '../domain/webhook.js';
import { WebhookRepository } from '../events/webhook.repository.js';
import type { Agreement } from './agreements.js';
import { type DropletFile, pathOfDroplet, pathOfTool, pathOfWatch, type ToolEntry, toolEntry } from './files.js';
import { freeName, type Places, type Site, toFiles } from './places.js';
import { objectionToChoices, objectionToExport, portableOf } from './portable.js';
import { relocate, relocateTool } from './relocate.js';
import { type WatchFile, watchFileOf } from './watch-file.js';

export interface HeldTool extends Agreement<ToolEntry> {
  version: AnyVersion;
  sites: Site[];
}

export interface HeldWatch extends Agreement<WatchFile> {
  watch: Watch;
  receiver: Partial<Address>;
}

/** What this environment has, as the files that an export would write. Each map is by path. */
export interface Held {
  droplets: Map<string, Agreement<DropletFile>>;
  tools: Map<string, HeldTool>;
  watches: Map<string, HeldWatch>;
  /** Why a file must not be written. */
  withheld: Map<string, string>;
}

const MAX_WATCH_NAME_LENGTH = 50;

export function digestOf(definition: AnyDefinition, loginId: string | null): string {
  const kept = isChain(definition) ? definition : portableOf(definition, loginId !== null);
  return createHash('sha256').update(canonical(kept)).digest('hex');
}

/** The sites of a chain are those of its parts. */
export function sitesOfChain({ chain }: Chain, sitesOf: (path: string) => Site[] | undefined): Site[] {
  return chain.flatMap(({ tool }) => sitesOf(pathOfTool(tool)) ?? []);
}

@Injectable()
export class Holdings {
  constructor(
    private readonly catalog: Catalog,
    private readonly gate: Gate,
    private readonly tools: ToolRepository,
    private readonly states: ToolStates,
    private readonly logins: LoginRepository,
    private readonly watches: WatchRepository,
    private readonly webhooks: WebhookRepository,
  ) {}

  /** Names the sites and logins that have no name yet. */
  async read(caller: Caller, places: Places, agreed: Map<string, Agreement>, withChoices = false): Promise<Held> {
    const held: Held = { droplets: new Map(), tools: new Map(), watches: new Map(), withheld: new Map() };
    const versions = await this.tools.anyVersionsById(await this.tools.activeVersionIds());
    versions.sort((a, b) => Number(hasRecipe(b)) - Number(hasRecipe(a)) || (a.tool < b.tool ? -1 : 1));
    for (const version of versions) {
      const path = pathOfTool(version.tool);
      const { definition, loginId } = version;
      const isGuarded = loginId && !withChoices && !isChain(definition);
      const objection =
        (await this.objectionTo(version, held)) ??
        (isGuarded ? objectionToChoices(definition, agreed.get(path)?.file) : undefined);
      if (objection) held.withheld.set(path, objection);
      if (version.privateTo || version.isUnreadable) continue;
      held.tools.set(path, this.heldTool(caller, version, places, held, agreed.get(path) as Agreement<ToolEntry>));
      const droplet = this.catalog.findDroplet(splitName(version.tool).droplet);
      if (!droplet) continue;
      const { enabled, actsAs, approver } = droplet;
      held.droplets.set(pathOfDroplet(droplet.id), { file: { enabled, actsAs, approver } });
    }
    await this.readWatches(places, agreed, held);
    return held;
  }

  private async objectionTo(version: AnyVersion, held: Held): Promise<string | undefined> {
    const { definition, loginId, privateTo, isUnreadable } = version;
    if (privateTo) return 'It was built with a personal login.';
    if (isUnreadable) return 'It was encrypted with another TOOLDROP_VAULT_KEY.';
    if (!isChain(definition))
      return loginId ? objectionToExport(definition, await this.logins.open(loginId)) : undefined;
    const part = definition.chain.find(({ tool }) => held.withheld.has(pathOfTool(tool)));
    return part && `Its part ${part.tool} is left out.`;
  }

  private heldTool(
    caller: Caller,
    version: AnyVersion,
    places: Places,
    held: Held,
    agreed: Agreement<ToolEntry> | undefined,
  ): HeldTool {
    const { tool: name, definition, loginId } = version;
    const digest = digestOf(definition, loginId);
    const sites = isChain(definition)
      ? sitesOfChain(definition, (path) => held.tools.get(path)?.sites)
      : places.sitesOfTool(definition, splitName(name).droplet, agreed?.sites);
    const listed = this.catalog.findTool(name);
    const file = toolEntry({
      login: loginId ? places.nameOfLogin(loginId, sites[0]!, agreed?.file.login) : undefined,
      enabled: !listed || this.catalog.switchesOf(caller, listed).enabled,
      cacheSeconds: this.states.find(name)?.cacheSeconds ?? 0,
      tool: agreed?.digest === digest ? agreed.file.tool : inFiles(version, sites, agreed?.file.tool),
    });
    return { file, digest, sites, examples: agreed?.examples, version };
  }

  /** A watch of an app or a member is theirs, and no part of the team's folder. */
  private async readWatches(places: Places, agreed: Map<string, Agreement>, held: Held): Promise<void> {
    const paths = new Map([...agreed].flatMap(([path, { watchId }]) => (watchId ? [[watchId, path] as const] : [])));
    const all = await this.watches.all();
    const webhooks = await this.webhooks.findAll(all.map(({ id }) => id));
    const receivers = new Map(webhooks.map(({ id, url, format }) => [id, { url, format }]));
    const taken = new Set(all.flatMap(({ id }) => paths.get(id) ?? []));
    const personal = new Set((await this.logins.holders()).flatMap(({ id, userId }) => (userId ? id : [])));
    for (const watch of all) {
      const { id, tool, name, timing, settings, pausedBy } = watch;
      const sites = held.tools.get(pathOfTool(tool))?.sites;
      if (!sites?.[0] || watch.clientId || !(paths.has(id) || may(this.gate.readmit(watch), 'admin'))) continue;
      const { droplet, name: ofTool } = splitName(tool);
      const isPrivate = watch.isPrivate || personal.has(settings.login ?? '');
      const wanted = (!isPrivate && slugOf(name ?? '')) || ofTool;
      const isTaken = (each: string): boolean => taken.has(pathOfWatch(droplet, each));
      const path = paths.get(id) ?? pathOfWatch(droplet, freeName(wanted, isTaken));
      taken.add(path);
      if (isPrivate) held.withheld.set(path, 'It runs with a personal login.');
      else if (held.withheld.has(pathOfTool(tool))) held.withheld.set(path, `Its tool ${tool} is left out.`);
      if (isPrivate && !paths.has(id)) continue;

      const before = agreed.get(path) as Agreement<WatchFile> | undefined;
      const login = settings.login && places.nameOfLogin(settings.login, sites[0], before?.file.login);
      const receiver: Partial<Address> = receivers.get(id) ?? {};
      const about = {
        tool,
        name,
        webhook: receiver.url !== undefined,
        format: receiver.format,
        paused: pausedBy === 'request',
      };
      const file = watchFileOf(about, timing, { ...relocate(settings, toFiles(sites)), login });
      held.watches.set(path, { file, watchId: id, watch, receiver });
    }
  }
}

/** Parsed, so that its members are in the order that they have after any apply. */
function inFiles(version: AnyVersion, sites: Site[], before?: ToolEntry['tool']): ToolEntry['tool'] {
  const { definition, loginId } = version;
  if (isChain(definition)) {
    const { title, summary, chain } = relocate(definition, toFiles(sites));
    return parseChainFile({ format: 1, ...splitName(version.tool), tool: { title, summary, chain } }).tool;
  }
  const whole = relocateTool(definition, toFiles(sites));
  // Which further inputs have rows is each environment's own matter, and no change of the tool.
  const earlier = before && 'examples' in before ? before.examples : [];
  const examples = whole.examples.some((example) => isDeepStrictEqual(example, earlier[0])) && { examples: earlier };
  return parseToolDefinition({ ...portableOf(whole, loginId !== null), ...examples });
}

function slugOf(name: string): string {
  const words = name.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return words.join('-').slice(0, MAX_WATCH_NAME_LENGTH);
}
