import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, isAbsolute, join } from 'node:path';
import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import { DataSource } from 'typeorm';
import { type Caller, demand } from '../domain/policy.js';
import { Audit } from '../audit/audit.js';
import { Catalog } from '../catalog/catalog.js';
import { exportedTool } from '../catalog/exported.js';
import { DropletRepository } from '../catalog/droplet.repository.js';
import { splitName } from '../domain/names.js';
import { ToolRepository } from '../catalog/tool.repository.js';
import { ToolsService } from '../tools/tools.service.js';
import type { FindPart } from '../chains/chain-tool.js';
import { ChainsService } from '../chains/chains.service.js';
import { Config } from '../config/config.js';
import { ServiceError } from '../errors.js';
import { apiProblem, readManifest } from '../modules/manifest.js';
import { ModuleDroplets } from '../modules/module-droplets.js';
import { ModuleRepository } from '../modules/module.repository.js';
import { lacking, permissionsSchema } from '../modules/permissions.js';
import { copyModule } from './copy-module.js';
import { type DropletFile, isToolFile, parseDropletFile } from './droplet-file.js';

export interface InstallOrder {
  /** A module's folder, on the API's machine. */
  folder?: string;
  /** An exported droplet or tool. */
  file?: unknown;
  replace?: boolean;
  /** The login that the file's tools use. */
  login?: string;
}

/** Adds and removes whole droplets, for the operator alone. A new one is off; a replaced one keeps its switch. */
@Injectable()
export class Installer {
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly config: Config,
    private readonly database: DataSource,
    private readonly catalog: Catalog,
    private readonly modules: ModuleDroplets,
    private readonly stored: ModuleRepository,
    private readonly switches: DropletRepository,
    private readonly tools: ToolRepository,
    private readonly toolsService: ToolsService,
    private readonly chains: ChainsService,
    private readonly audit: Audit,
  ) {}

  /** Gives the droplet's id. */
  async install(caller: Caller, { folder, file, replace = false, login }: InstallOrder): Promise<string> {
    demand(caller, 'admin');
    if ((folder === undefined) === (file === undefined)) {
      throw new ServiceError('invalid_input', 'Give either a folder or a file.');
    }
    if (folder !== undefined && login !== undefined)
      throw new ServiceError('invalid_input', 'A module takes no login.');
    const id = await this.change(() =>
      folder === undefined ? this.addFile(caller, file, replace, login) : this.addModule(folder, replace),
    );
    await this.audit.record(caller, 'droplet.installed', { droplet: id, from: folder ?? 'a file' });
    return id;
  }

  /** With its tools, their versions and its storage. A module that ships with toolDrop stays in the Store, for the operator to install again. */
  async uninstall(caller: Caller, id: string): Promise<void> {
    demand(caller, 'admin');
    await this.change(async () => {
      const { tools } = this.catalog.getDroplet(id);
      const module = this.modules.find(id);
      await this.switches.reset(id, { isUninstalled: true });
      if (module) return this.removeModule(id, module.manifest.folder);
      for (const { name } of tools) await this.toolsService.remove(caller, name);
    });
    await this.audit.record(caller, 'droplet.uninstalled', { droplet: id });
  }

  /** Of a module that ships with toolDrop, whose folder is still there. */
  async installAgain(caller: Caller, id: string): Promise<void> {
    demand(caller, 'admin');
    await this.change(() => this.switches.reset(id, { isUninstalled: false }));
    await this.audit.record(caller, 'droplet.installed', { droplet: id, from: 'the Store' });
  }

  /** The operator repeats what they were shown, so a manifest that has changed since gets nothing unseen. */
  async agree(caller: Caller, id: string, given: unknown): Promise<void> {
    demand(caller, 'admin');
    const { data: agreed, error } = permissionsSchema.safeParse(given);
    if (error) {
      const { path, message } = error.issues[0]!;
      throw new ServiceError('invalid_input', `${['permissions', ...path].join('.')} ${message}.`);
    }
    await this.change(async () => {
      if (this.catalog.getDroplet(id).kind !== 'module') {
        throw new ServiceError('invalid_input', `${id} is no module, so it takes no permissions.`);
      }
      const [unasked] = lacking(agreed, this.modules.find(id)?.manifest.permissions);
      if (unasked) throw new ServiceError('conflict', `${id} does not ask to ${unasked}.`);
      await this.switches.agree(id, agreed);
    });
    await this.audit.record(caller, 'droplet.permitted', { droplet: id, permissions: lacking(agreed) });
  }

  export(id: string): DropletFile {
    const { kind, tools } = this.catalog.getDroplet(id);
    if (kind === 'module') throw new ServiceError('invalid_input', `${id} is a module: copy its folder instead.`);
    const exported = tools.map((tool) => ({ name: splitName(tool.name).name, tool: exportedTool(tool)! }));
    return { format: 1, droplet: id, tools: exported };
  }

  /** Works on the droplets as they are now, and returns once the catalog shows the change. */
  private change<Result>(work: () => Promise<Result>): Promise<Result> {
    const catchUp = (): Promise<void> => this.modules.sync().then(this.catalog.refresh);
    return this.inTurn(() => catchUp().then(work).finally(catchUp));
  }

  private async addModule(folder: string, replace: boolean): Promise<string> {
    if (!isAbsolute(folder)) throw new ServiceError('invalid_input', 'folder must be an absolute path.');
    const manifest = await readManifest(folder);
    const { id } = manifest;
    const problem = apiProblem(manifest);
    if (problem) throw new ServiceError('invalid_input', problem);
    this.checkPlace(id, 'module', replace);

    const before = this.modules.find(id)?.manifest.folder;
    const target = before && this.isInHome(before) ? before : join(this.config.dropletsFolder, id);
    const isAnothers = target !== before && existsSync(target);
    if (isAnothers && !(replace && this.modules.broken.some((each) => each.folder === target))) {
      throw new ServiceError('conflict', `${target} exists, and holds something else.`);
    }
    // An earlier module of this id, whose folder was deleted by hand, may have left its switch on.
    if (!before) await this.switches.reset(id, { isUninstalled: false });
    await copyModule(folder, target);
    if (before) await this.stored.noteReplaced(id);
    else await this.switches.setEnabled(id, false); // tells the other APIs
    return id;
  }

  private async addFile(caller: Caller, file: unknown, replace: boolean, login?: string): Promise<string> {
    const { droplet, tools } = parseDropletFile(file);
    this.checkPlace(droplet, 'compiled', replace);
    const fileOf = <Tool>(name: string, tool: Tool): { format: 1; droplet: string; name: string; tool: Tool } => ({
      format: 1,
      droplet,
      name,
      tool,
    });
    const recipes = await Promise.all(
      tools.flatMap(({ name, tool }) =>
        'chain' in tool ? [] : this.toolsService.prepare(caller, fileOf(name, tool), replace, login),
      ),
    );
    const find: FindPart = (part) => recipes.find(({ tool }) => tool === part) ?? this.catalog.findTool(part);
    const chains = tools.flatMap(({ name, tool }) =>
      'chain' in tool ? this.chains.prepare(fileOf(name, tool), replace, find) : [],
    );
    const publications = [...recipes, ...chains];
    const wasOn = this.catalog.findDroplet(droplet)?.enabled === true;
    await this.database.transaction(async (transaction) => {
      // A single tool's file says nothing of the droplet's other tools.
      const kept = publications.map(({ tool }) => tool);
      const dropped = replace && !isToolFile(file) ? await this.tools.removeOthers(droplet, kept, transaction) : [];
      for (const tool of dropped) await this.audit.record(caller, 'tool.deleted', { tool }, transaction);
      for (const publication of publications) await this.tools.import(publication, transaction);
      await this.switches.setEnabled(droplet, wasOn, transaction);
    });
    return droplet;
  }

  private async removeModule(id: string, folder: string): Promise<void> {
    await this.modules.sync(); // stops it, so that it stores nothing more
    if (this.isInHome(folder)) await rm(folder, { recursive: true, force: true });
    await this.stored.clear(id);
    await this.stored.noteReplaced(id);
  }

  private checkPlace(id: string, kind: 'module' | 'compiled', replace: boolean): void {
    const before = this.catalog.findDroplet(id);
    if (!before || (replace && before.kind === kind)) return;
    if (before.kind !== kind) throw new ServiceError('conflict', `A droplet of the other kind has the id ${id}.`);
    throw new ServiceError('conflict', `A droplet with the id ${id} exists.`, { remedy: { action: 'replace' } });
  }

  private isInHome(folder: string): boolean {
    return dirname(folder) === this.config.dropletsFolder;
  }
}
