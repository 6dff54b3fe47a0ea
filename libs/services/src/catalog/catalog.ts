import { Inject, Injectable } from '@nestjs/common';
import { Subject } from 'rxjs';
import { type Caller, demandDroplet, demandTool, mayUseDroplet, mayUseTool, OPERATOR } from '../access/policy.js';
import { Audit } from '../audit/audit.js';
import { difference } from '../audit/difference.js';
import { coalesce } from '../coalesce.js';
import { ChangeFeed } from '../database/change-feed.js';
import { ServiceError, switchedOff, toolIsOff } from '../errors.js';
import { type Droplet, DROPLET_SOURCES, type DropletSource, type DropletTool } from './droplet.js';
import { DropletRepository } from './droplet.repository.js';
import { splitName } from './names.js';

export interface ListedDroplet extends Droplet {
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

  constructor(
    feed: ChangeFeed,
    @Inject(DROPLET_SOURCES) private readonly sources: DropletSource[],
    private readonly switches: DropletRepository,
    private readonly audit: Audit,
  ) {
    feed.subscribe('catalog', this.refresh);
  }

  /** On or off. */
  dropletsFor(caller: Caller): ListedDroplet[] {
    return [...this.droplets.values()].filter(({ id }) => mayUseDroplet(caller, id));
  }

  /** On or off. The refusal does not tell whether a droplet exists that the caller may not use. */
  dropletFor(caller: Caller, id: string): ListedDroplet {
    demandDroplet(caller, id);
    return this.getDroplet(id);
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

  async switchDroplet(caller: Caller, id: string, enabled: boolean): Promise<ListedDroplet> {
    const before = this.dropletFor(caller, id);
    await this.switches.setEnabled(id, enabled);
    await this.audit.record(caller, 'droplet.switched', { droplet: id, enabled, ...difference(before, { enabled }) });
    await this.refresh();
    return this.getDroplet(id);
  }

  /** The operator's alone, so that no app can undo it. */
  async switchTool(name: string, enabled: boolean): Promise<DropletTool> {
    const before = { enabled: this.switchesOf(this.getTool(name)).enabled };
    await this.switches.setToolEnabled(name, enabled);
    await this.audit.record(OPERATOR, 'tool.switched', { tool: name, enabled, ...difference(before, { enabled }) });
    await this.refresh();
    return this.getTool(name);
  }

  /** It can be called only while both are on. */
  switchesOf({ name, droplet }: DropletTool): { enabled: boolean; isDropletEnabled: boolean } {
    return { enabled: !this.toolsOff.has(name), isDropletEnabled: this.droplets.get(droplet)?.enabled === true };
  }

  /** On or off. */
  allTools(): DropletTool[] {
    return [...this.tools.values()];
  }

  /** Exactly the tools that `callable` gives to this caller. */
  toolsFor(caller: Caller): DropletTool[] {
    return this.allTools().filter((tool) => this.isOn(tool) && mayUseTool(caller, tool));
  }

  callable(caller: Caller, name: string): DropletTool {
    const { droplet } = splitName(name);
    demandDroplet(caller, droplet);
    // A module's tools are known only while it runs.
    if (!this.tools.has(name) && this.droplets.get(droplet)?.enabled === false) throw switchedOff(droplet);
    const tool = this.getTool(name);
    demandTool(caller, tool);
    if (this.toolsOff.has(name)) throw toolIsOff(name);
    if (!this.isOn(tool)) throw switchedOff(tool.droplet);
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

  private isOn(tool: DropletTool): boolean {
    return this.droplets.get(tool.droplet)?.enabled === true && !this.toolsOff.has(tool.name);
  }

  private async load(): Promise<void> {
    const droplets = (await Promise.all(this.sources.map((source) => source.load()))).flat();
    const { dropletsOn, toolsOff } = await this.switches.switches();
    this.toolsOff = toolsOff;
    this.droplets = new Map(droplets.map((each) => [each.id, { ...each, enabled: dropletsOn.has(each.id) }]));
    this.tools = new Map(droplets.flatMap(({ tools }) => tools.map((tool) => [tool.name, tool])));
    this.changes.next();
  }
}
