import { Inject, Injectable } from '@nestjs/common';
import { Subject } from 'rxjs';
import { DataSource } from 'typeorm';
import {
  type Caller,
  DEFAULT_RULES,
  demand,
  demandDroplet,
  demandReach,
  demandTool,
  type DropletRules,
  loginOfCall,
  mayUseDroplet,
  mayUseTool,
  personOf,
} from '../domain/policy.js';
import { Audit } from '../audit/audit.js';
import { difference } from '../audit/difference.js';
import { coalesce } from '../database/coalesce.js';
import { ChangeFeed } from '../database/change-feed.js';
import { ServiceError, switchedOff, toolIsOff } from '../errors.js';
import { type Droplet, DROPLET_SOURCES, type DropletSource, type DropletTool } from '../domain/droplet.js';
import { DropletRepository, type Switches } from './droplet.repository.js';
import { splitName } from '../domain/names.js';

export interface ListedDroplet extends Droplet, DropletRules {
  /** For whoever asked, or else for all who have not chosen. */
  enabled: boolean;
}

/** Every droplet and tool, in memory. */
@Injectable()
export class Catalog {
  /** Emits after each load. */
  readonly changes = new Subject<void>();
  readonly refresh = coalesce(() => this.load());

  private droplets = new Map<string, ListedDroplet>();
  private tools = new Map<string, DropletTool>();
  private toolsOff = new Set<string>();
  private ownSwitches: Switches['own'] = new Map();

  constructor(
    feed: ChangeFeed,
    @Inject(DROPLET_SOURCES) private readonly sources: DropletSource[],
    private readonly database: DataSource,
    private readonly switches: DropletRepository,
    private readonly audit: Audit,
  ) {
    feed.subscribe('catalog', this.refresh);
  }

  /** On or off. */
  dropletsFor(caller: Caller): ListedDroplet[] {
    return [...this.droplets.values()]
      .filter(({ id }) => mayUseDroplet(caller, id))
      .map(({ id }) => this.dropletFor(caller, id));
  }

  /** On or off. The refusal does not tell whether a droplet exists that the caller may not use. */
  dropletFor(caller: Caller, id: string): ListedDroplet {
    demandDroplet(caller, id);
    return { ...this.getDroplet(id), enabled: this.isOnFor(caller, id) };
  }

  /** Whoever asks. */
  findDroplet(id: string): ListedDroplet | undefined {
    return this.droplets.get(id);
  }

  getDroplet(id: string): ListedDroplet {
    const droplet = this.droplets.get(id);
    if (!droplet) throw new ServiceError('not_found', `There is no droplet with the id "${id}".`);
    return droplet;
  }

  /** Publishing switches a droplet on, and would put a site's tools in the module's place. */
  checkTakesRecipes(id: string): void {
    if (this.droplets.get(id)?.kind !== 'module') return;
    throw new ServiceError('conflict', `The droplet ${id} is a module. Choose another droplet for the tool.`);
  }

  /** For the caller's person and their apps, unless it `isForAll`. */
  async switchDroplet(caller: Caller, id: string, enabled: boolean, isForAll: boolean): Promise<void> {
    const change = difference(this.dropletFor(caller, id), { enabled });
    await this.switches[isForAll ? 'switchForAll' : 'switchFor'](personOf(caller).id, id, enabled);
    const scope = !isForAll && { isOwnSwitch: true };
    await this.audit.record(caller, 'droplet.switched', { droplet: id, enabled, ...scope, ...change });
    await this.refresh();
  }

  async setRules(caller: Caller, id: string, rules: Partial<DropletRules>): Promise<void> {
    demand(caller, 'admin');
    const before = this.getDroplet(id);
    if (before.kind === 'module' && rules.actsAs === 'caller') {
      throw new ServiceError('invalid_input', `${id} is a module, which signs in nowhere, so actsAs must be "tool".`);
    }
    await this.database.transaction(async (transaction) => {
      await this.switches.setRules(id, rules, transaction);
      await this.audit.record(caller, 'droplet.changed', { droplet: id, ...difference(before, rules) }, transaction);
    });
    await this.refresh();
  }

  rulesOf(droplet: string): DropletRules {
    return this.droplets.get(droplet) ?? DEFAULT_RULES;
  }

  /** The login that this caller's call uses in place of the tool's own, if any. Refuses if there is none for them. */
  loginFor(caller: Caller, tool: DropletTool, named?: string): string | undefined {
    return loginOfCall(caller, tool, this.rulesOf(tool.droplet), named);
  }

  /** An admin's alone, so that no app can undo it. */
  async switchTool(caller: Caller, name: string, enabled: boolean): Promise<DropletTool> {
    const before = { enabled: this.switchesOf(caller, this.getTool(name)).enabled };
    await this.switches.setToolEnabled(name, enabled);
    await this.audit.record(caller, 'tool.switched', { tool: name, enabled, ...difference(before, { enabled }) });
    await this.refresh();
    return this.getTool(name);
  }

  /** It can be called only while both are on. */
  switchesOf(caller: Caller, { name, droplet }: DropletTool): { enabled: boolean; isDropletEnabled: boolean } {
    return { enabled: !this.toolsOff.has(name), isDropletEnabled: this.isOnFor(caller, droplet) };
  }

  /** On or off. */
  allTools(): DropletTool[] {
    return [...this.tools.values()];
  }

  /** The chains that have the tool as a part, on or off. */
  chainsOf(name: string): DropletTool[] {
    return this.allTools().filter(({ parts }) => parts?.some((part) => part.name === name));
  }

  /** Exactly the tools that `callable` gives to this caller. */
  toolsFor(caller: Caller): DropletTool[] {
    return this.allTools().filter((tool) => this.isOn(caller, tool) && mayUseTool(caller, tool));
  }

  callable(caller: Caller, name: string): DropletTool {
    const { droplet } = splitName(name);
    demandDroplet(caller, droplet);
    demandReach(caller, name);
    // A module's tools are known only while it runs.
    if (!this.tools.has(name) && this.droplets.has(droplet) && !this.isOnFor(caller, droplet))
      throw switchedOff(droplet);
    const tool = this.getTool(name);
    demandTool(caller, tool);
    if (this.toolsOff.has(name)) throw toolIsOff(name);
    if (!this.isOn(caller, tool)) throw switchedOff(tool.droplet);
    return tool;
  }

  /** Whoever asks, and whether or not it is on. */
  findTool(name: string): DropletTool | undefined {
    return this.tools.get(name);
  }

  getTool(name: string): DropletTool {
    const tool = this.tools.get(name);
    if (!tool) throw new ServiceError('unknown_tool', `There is no tool named "${name}".`);
    return tool;
  }

  private isOnFor(caller: Caller, droplet: string): boolean {
    return this.ownSwitches.get(droplet)?.get(personOf(caller).id) ?? this.droplets.get(droplet)?.enabled === true;
  }

  private isOn(caller: Caller, tool: DropletTool): boolean {
    return this.isOnFor(caller, tool.droplet) && !this.toolsOff.has(tool.name);
  }

  private async load(): Promise<void> {
    const droplets = (await Promise.all(this.sources.map((source) => source.load()))).flat();
    const { dropletsOn, toolsOff, own, rules } = await this.switches.switches();
    this.toolsOff = toolsOff;
    this.ownSwitches = own;
    this.droplets = new Map(
      droplets.map((each) => [
        each.id,
        { ...each, ...(rules.get(each.id) ?? DEFAULT_RULES), enabled: dropletsOn.has(each.id) },
      ]),
    );
    this.tools = new Map(droplets.flatMap(({ tools }) => tools.map((tool) => [tool.name, tool])));
    this.changes.next();
  }
}
