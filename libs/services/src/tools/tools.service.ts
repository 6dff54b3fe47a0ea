import { Injectable } from '@nestjs/common';
import { Engine } from '#engine/runtime/engine';
import { WriteTool } from '#engine/write/write-tool';
import { type ChainFile, isChainFile, parseChainFile, parseToolFile, type ToolFile } from '#recipes';
import { type Caller, demandLogin, isAnothers, may } from '../domain/policy.js';
import { Audit } from '../audit/audit.js';
import { difference } from '../audit/difference.js';
import { ChainsService } from '../chains/chains.service.js';
import { ServiceError } from '../errors.js';
import { ToolStates } from '../heals/tool-states.js';
import { Sessions } from '../logins/sessions.js';
import { withCorrectionsOf } from '../domain/version-shape.js';
import { Catalog } from '../catalog/catalog.js';
import { type DropletTool, isOfModule } from '../domain/droplet.js';
import { exportedTool } from '../catalog/exported.js';
import { checkName, fullName, splitName } from '../domain/names.js';
import { type Publication, ToolRepository } from '../catalog/tool.repository.js';

/** Looks after compiled tools: their files and their removal. */
@Injectable()
export class ToolsService {
  constructor(
    private readonly engine: Engine,
    private readonly catalog: Catalog,
    private readonly tools: ToolRepository,
    private readonly sessions: Sessions,
    private readonly states: ToolStates,
    private readonly audit: Audit,
    private readonly chains: ChainsService,
  ) {}

  /** A builder can also read a tool whose droplet is off. */
  get(caller: Caller, name: string): DropletTool {
    return may(caller, 'builder') ? this.catalog.getTool(name) : this.catalog.callable(caller, name);
  }

  export(name: string): Omit<ToolFile, 'tool'> & Pick<ToolFile | ChainFile, 'tool'> {
    const definition = exportedTool(this.catalog.getTool(name));
    if (!definition) throw new ServiceError('invalid_input', `${name} has no recipe to export.`);
    return { format: 1, ...splitName(name), tool: definition };
  }

  async import(caller: Caller, file: unknown, mayReplace: boolean, login?: string): Promise<DropletTool> {
    const isChain = isChainFile(file);
    if (isChain && login !== undefined)
      throw new ServiceError('invalid_input', 'A chain uses the logins of its parts.');
    const publication = isChain
      ? this.chains.prepare(parseChainFile(file), mayReplace, (part) => this.catalog.findTool(part))
      : await this.prepare(caller, parseToolFile(file), mayReplace, login);
    const replaced = this.catalog.findTool(publication.tool);
    const version = await this.tools.import(publication);
    const change = replaced && difference(replaced, { version, login: publication.loginId });
    await this.audit.record(caller, 'tool.imported', { tool: publication.tool, version, ...change });
    await Promise.all([this.catalog.refresh(), this.states.refresh()]);
    return this.catalog.getTool(publication.tool);
  }

  /** A file names no login. A tool that is replaced keeps its own, unless it is given another or moves to another site. */
  async prepare(
    caller: Caller,
    { tool: definition, ...parts }: ToolFile,
    mayReplace: boolean,
    login?: string,
  ): Promise<Omit<Publication, 'reason' | 'jobId'>> {
    checkName(parts);
    this.catalog.checkTakesRecipes(parts.droplet);
    const name = fullName(parts);
    const before = this.catalog.findTool(name);
    if (!mayReplace && before) {
      throw new ServiceError('conflict', `A tool named ${name} exists.`, { remedy: { action: 'replace' } });
    }
    // What does not compile is refused here, not at its first call.
    if (definition.authority === 'write') new WriteTool(definition, this.engine);
    else this.engine.load(definition);

    if (login !== undefined) {
      demandLogin(caller, login);
      await this.sessions.check(login, definition.site);
    }
    const earlier = before && !isAnothers(caller, before) ? before : undefined;
    const kept = earlier?.definition?.site === definition.site ? earlier.login : undefined;
    return {
      tool: name,
      definition: withCorrectionsOf(earlier?.definition, definition),
      mayReplace,
      loginId: login ?? kept ?? null,
    };
  }

  async remove(caller: Caller, name: string): Promise<void> {
    const tool = this.catalog.getTool(name);
    if (isOfModule(tool))
      throw new ServiceError('invalid_input', `${name} is a module's tool. Uninstall the droplet ${tool.droplet}.`);
    await this.tools.remove(name);
    await this.audit.record(caller, 'tool.deleted', { tool: name });
    await this.catalog.refresh();
  }
}
