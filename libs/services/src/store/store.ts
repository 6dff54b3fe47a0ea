import { Injectable, Logger } from '@nestjs/common';
import { messageOf } from '#recipes';
import { Gate } from '../access/gate.js';
import {
  type Caller,
  demandDroplet,
  type DropletRules,
  may,
  mayUseDroplet,
  mayUseTool,
  mayUseWholeDroplet,
} from '../domain/policy.js';
import { Catalog, type ListedDroplet } from '../catalog/catalog.js';
import type { Droplet } from '../domain/droplet.js';
import { fullName, titleOf } from '../domain/names.js';
import { ServiceError } from '../errors.js';
import type { ModuleState } from '../modules/hosted-module.js';
import { apiProblem, type BrokenFolder } from '../modules/manifest.js';
import { ModuleDroplets, SHIPPED_FOLDER } from '../modules/module-droplets.js';
import { ModuleRepository, type StorageUse } from '../modules/module.repository.js';
import { Peers } from '../process/peers.js';
import { withoutUndefined } from '../without-undefined.js';
import { type DropletFile, readDropletFiles } from './droplet-file.js';
import { Installer } from './installer.js';
import { search } from './search.js';

/** A droplet as one caller sees it. Of a module's state, an app sees only the status. */
export interface StoreEntry
  extends Pick<Droplet, 'id' | 'title' | 'summary' | 'kind'>, Partial<ModuleState>, Partial<DropletRules> {
  isInstalled: boolean;
  enabled: boolean;
  /** Full names. A module's are known once it has been on. */
  tools: string[];
  actions: string[];
  /** For the operator: the logins as which its tools act. */
  logins?: string[];
  version?: number;
  minAPI?: string;
  folder?: string;
  storage?: StorageUse;
}

/** Every droplet that there is or that can be had: finding and switching them. */
@Injectable()
export class Store {
  private shippedFiles?: DropletFile[];

  constructor(
    private readonly catalog: Catalog,
    private readonly modules: ModuleDroplets,
    private readonly stored: ModuleRepository,
    private readonly installer: Installer,
    private readonly peers: Peers,
    private readonly gate: Gate,
  ) {
    // After a failure the catalog is loaded again anyway, when Postgres is back.
    const note = (error: unknown): void => new Logger('Store').debug(messageOf(error));
    modules.changes.subscribe(() => void catalog.refresh().catch(note));
  }

  installed(caller: Caller): StoreEntry[] {
    return this.entriesFor(caller).filter(({ isInstalled }) => isInstalled);
  }

  async search(caller: Caller, query = ''): Promise<StoreEntry[]> {
    await this.catchUp();
    const available = this.available().filter(({ droplet }) => mayUseDroplet(caller, droplet));
    const broken = may(caller, 'admin') ? this.modules.broken : [];
    const entries = [...this.entriesFor(caller), ...available.map(availableEntry), ...broken.map(brokenEntry)];
    return search(entries, query, ({ id, title, summary, tools, actions }) => [
      `${id} ${title}`,
      [summary, ...actions, ...tools, ...tools.map((name) => this.catalog.findTool(name)?.summary)].join(' '),
    ]);
  }

  async get(caller: Caller, id: string): Promise<StoreEntry> {
    const entry = this.entryOf(this.catalog.dropletFor(caller, id), caller);
    return entry.folder ? { ...entry, storage: await this.stored.useOf(id) } : entry;
  }

  async change(
    caller: Caller,
    id: string,
    { enabled, permissions, ...given }: Partial<DropletRules> & { enabled?: boolean; permissions?: unknown },
  ): Promise<StoreEntry> {
    const rules = withoutUndefined(given);
    const hasRules = Object.keys(rules).length > 0;
    if (enabled === undefined && (!hasRules || permissions !== undefined)) {
      throw new ServiceError('invalid_input', 'enabled is required, unless only actsAs or approver is to change.');
    }
    if (hasRules) await this.catalog.setRules(caller, id, rules);
    return enabled === undefined ? this.get(caller, id) : this.switch(caller, id, enabled, permissions);
  }

  /** Only an admin, or an app where its person is alone, switches for all. Returns when a module has loaded, unless it is slow to. */
  async switch(caller: Caller, id: string, enabled: boolean, permissions?: unknown): Promise<StoreEntry> {
    demandDroplet(caller, id);
    // Whether it may run is decided on its present manifest.
    if (enabled || !this.catalog.findDroplet(id)) await this.catchUp();
    if (permissions !== undefined) await this.installer.agree(caller, id, permissions);
    if (enabled) await this.makeReady(caller, id);
    await this.catalog.switchDroplet(caller, id, enabled, may(caller, 'admin') || this.gate.isAlone);
    return this.whenStarted(caller, id);
  }

  async whenStarted(caller: Caller, id: string): Promise<StoreEntry> {
    await this.modules.sync();
    const module = this.modules.find(id);
    if (module) await this.modules.whenStarted([module]);
    await Promise.all([this.catalog.refresh(), this.peers.spreadDroplet(id)]);
    return this.get(caller, id);
  }

  private async makeReady(caller: Caller, id: string): Promise<void> {
    const module = this.modules.find(id);
    const problem = module && apiProblem(module.manifest);
    if (problem) throw new ServiceError('conflict', problem);
    if (module?.agreementProblem) {
      if (!may(caller, 'admin'))
        throw new ServiceError('forbidden', `${id} asks for permissions that only the operator can give.`);
      throw new ServiceError('conflict', module.agreementProblem, { remedy: { action: 'agree', id } });
    }
    module?.retryIfFailed();

    const file = this.available().find(({ droplet }) => droplet === id);
    if (!file && !this.modules.isUninstalled(id)) return;
    if (!may(caller, 'admin')) {
      throw new ServiceError('forbidden', `${id} is not installed. The operator installs it by switching it on.`);
    }
    await (file ? this.installer.install(caller, { file }) : this.installer.installAgain(caller, id));
  }

  /** Finds a folder that was put there by hand. */
  private async catchUp(): Promise<void> {
    await this.modules.sync();
    await this.catalog.refresh();
  }

  private available(): DropletFile[] {
    this.shippedFiles ??= readDropletFiles(SHIPPED_FOLDER);
    return this.shippedFiles.filter(({ droplet }) => !this.catalog.findDroplet(droplet));
  }

  private entriesFor(caller: Caller): StoreEntry[] {
    return this.catalog.dropletsFor(caller).map((droplet) => this.entryOf(droplet, caller));
  }

  private entryOf(droplet: ListedDroplet, caller: Caller): StoreEntry {
    const { id, title, summary, kind, enabled, actsAs, approver } = droplet;
    const tools = droplet.tools
      .filter(
        (tool) => may(caller, 'admin') || (mayUseTool(caller, tool) && this.catalog.switchesOf(caller, tool).enabled),
      )
      .map(({ name }) => name);
    const actions = mayUseWholeDroplet(caller, id) ? droplet.actions.map((action) => action.title) : [];
    const entry = {
      id,
      title,
      summary,
      kind,
      isInstalled: !this.modules.isUninstalled(id),
      enabled,
      tools,
      actions,
      actsAs,
      approver,
    };
    const module = this.modules.find(id);
    if (!module) return may(caller, 'admin') ? { ...entry, logins: loginsOf(droplet) } : entry;
    const { state, version, manifest } = module;
    if (may(caller, 'admin')) return { ...entry, version, minAPI: manifest.minAPI, folder: manifest.folder, ...state };
    return { ...entry, status: state.status, problem: state.problem && 'It cannot run. The operator can see why.' };
  }
}

function loginsOf({ tools, actsAs }: ListedDroplet): string[] {
  return actsAs === 'caller' ? [] : [...new Set(tools.flatMap(({ login }) => login ?? []))];
}

const NOT_INSTALLED = { isInstalled: false, enabled: false, actions: [] };

function availableEntry({ droplet, title = titleOf(droplet), summary = '', tools }: DropletFile): StoreEntry {
  const names = tools.map(({ name }) => fullName({ droplet, name }));
  return { id: droplet, title, summary, kind: 'compiled', ...NOT_INSTALLED, tools: names };
}

function brokenEntry({ name, folder, problem }: BrokenFolder): StoreEntry {
  const about = { id: name, title: name, summary: 'A folder that is not a usable droplet.', kind: 'module' } as const;
  return { ...about, ...NOT_INSTALLED, tools: [], status: 'failed', problem, folder };
}
