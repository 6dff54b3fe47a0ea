import { basename, dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { Injectable, Logger, type OnApplicationShutdown } from '@nestjs/common';
import { Subject } from 'rxjs';
import type { Droplet, DropletSource } from '../domain/droplet.js';
import { DropletRepository, type ModuleSwitch } from '../catalog/droplet.repository.js';
import { coalesce } from '../database/coalesce.js';
import { Config } from '../config/config.js';
import { ChangeFeed } from '../database/change-feed.js';
import { packageFolder } from '../config/package-folder.js';
import { HostedModule } from './hosted-module.js';
import { type BrokenFolder, findModules, type ModuleFolder } from './manifest.js';
import { ModuleRepository } from './module.repository.js';

export const SHIPPED_FOLDER = join(packageFolder, 'droplets');

/** How long the API's start, or a switch, waits for a module. A slower one is listed when it is ready. */
const PATIENCE_MS = 8000;

/** The droplets that are modules. The catalog reads them as they are, so no module can hold up another droplet. */
@Injectable()
export class ModuleDroplets implements DropletSource, OnApplicationShutdown {
  /** Emits when `load` would answer differently. */
  readonly changes = new Subject<void>();
  /** Reads the folders and the switches, starts and stops modules to match, and asks the running ones for their tools. */
  readonly sync = coalesce(() => this.match());
  broken: BrokenFolder[] = [];

  private readonly logger = new Logger('Droplets');
  private modules = new Map<string, HostedModule>();
  private switched = new Map<string, ModuleSwitch>();
  private isFirstSync = true;
  private isClosed = false;

  constructor(
    feed: ChangeFeed,
    private readonly config: Config,
    private readonly switches: DropletRepository,
    private readonly stored: ModuleRepository,
  ) {
    feed.subscribe('catalog', async () => {
      await this.sync();
      if (this.isFirstSync) await this.whenStarted([...this.modules.values()]);
      this.isFirstSync = false;
    });
  }

  load(): Promise<Droplet[]> {
    return Promise.resolve([...this.modules.values()].map(({ droplet }) => droplet));
  }

  find(id: string): HostedModule | undefined {
    return this.modules.get(id);
  }

  /** A module that ships with toolDrop keeps its folder when it is uninstalled. */
  isUninstalled(id: string): boolean {
    const folder = this.find(id)?.manifest.folder;
    return folder !== undefined && dirname(folder) === SHIPPED_FOLDER && this.switched.get(id)?.isUninstalled === true;
  }

  async whenStarted(modules: HostedModule[]): Promise<void> {
    const started = Promise.all(modules.map((module) => module.started));
    await Promise.race([started, sleep(PATIENCE_MS, undefined, { ref: false })]);
  }

  onApplicationShutdown(): void {
    this.isClosed = true;
    for (const module of this.modules.values()) module.switchOff('toolDrop is stopping');
  }

  private async match(): Promise<void> {
    const [switches, versions] = [await this.switches.all(), await this.stored.versions()];
    const manifests = await this.scan();
    if (this.isClosed) return;

    const before = this.modules;
    this.modules = new Map();
    for (const manifest of manifests) {
      const [known, version] = [before.get(manifest.id), versions.get(manifest.id) ?? 1];
      const isSame = known?.version === version && isDeepStrictEqual(known.manifest, manifest);
      this.modules.set(manifest.id, isSame ? known : this.host(manifest, version));
    }
    const gone = [...before].filter(([id, module]) => this.modules.get(id) !== module);
    for (const [, module] of gone) module.switchOff('it was replaced or removed');
    this.switched = switches;
    for (const [id, module] of this.modules) module.follow(this.isUninstalled(id) ? undefined : switches.get(id));
    if (!this.isFirstSync && (gone.length > 0 || before.size !== this.modules.size)) this.changes.next();
  }

  /** The home's module takes the place of a shipped one, and a site's tools that of either. */
  private async scan(): Promise<ModuleFolder[]> {
    const compiledIds = await this.stored.compiledIds();
    const found = new Map<string, ModuleFolder>();
    const broken: BrokenFolder[] = [];
    for (const each of await findModules(this.config.dropletsFolder)) {
      if ('problem' in each) broken.push(each);
      else if (!compiledIds.has(each.id) && !found.has(each.id)) found.set(each.id, each);
      else broken.push({ name: basename(each.folder), folder: each.folder, problem: `The id ${each.id} is taken.` });
    }
    for (const each of await findModules(SHIPPED_FOLDER)) {
      if ('id' in each && !compiledIds.has(each.id) && !found.has(each.id)) found.set(each.id, each);
    }
    this.broken = broken;
    return [...found.values()];
  }

  private host(manifest: ModuleFolder, version: number): HostedModule {
    const { dropletsFolder, vaultKeyFile } = this.config;
    return new HostedModule(manifest, version, {
      dropletsFolder,
      secretPaths: [dirname(dropletsFolder), ...(vaultKeyFile ? [resolve(vaultKeyFile)] : [])],
      startLimitMs: this.config.dropletStartLimitMs,
      store: (request) => this.stored.serve(manifest.id, request),
      onChange: () => this.changes.next(),
      warn: (text) => this.logger.warn(text),
    });
  }
}
