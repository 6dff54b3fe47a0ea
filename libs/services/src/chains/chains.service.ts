import { Injectable } from '@nestjs/common';
import { type ChainDefinition, type ChainFile, parseChainFile, ToolError } from '#recipes';
import { type Caller, demand, demandReach, demandTool } from '../domain/policy.js';
import { Audit } from '../audit/audit.js';
import { Catalog } from '../catalog/catalog.js';
import type { DropletTool } from '../domain/droplet.js';
import { checkName, fullName, splitName } from '../domain/names.js';
import { type Publication, ToolRepository } from '../catalog/tool.repository.js';
import { ServiceError } from '../errors.js';
import { ToolStates } from '../heals/tool-states.js';
import { type FindPart, planWith } from './chain-tool.js';

export interface ChainOrder {
  /** By default that of its first tool. */
  droplet?: string;
  name: string;
  title?: string;
  summary?: string;
  chain: unknown[];
  /** Makes it the next version of the chain of that name. */
  replace?: boolean;
}

/** Makes chains. Once made, one is a tool like any other. */
@Injectable()
export class ChainsService {
  constructor(
    private readonly catalog: Catalog,
    private readonly tools: ToolRepository,
    private readonly states: ToolStates,
    private readonly audit: Audit,
  ) {}

  /** A chain asks nothing of a site, so there is no job: it can be called at once. */
  async save(caller: Caller, { droplet, name, replace = false, ...tool }: ChainOrder): Promise<DropletTool> {
    demand(caller, 'build');
    if (replace) demand(caller, 'builder');
    const file = asRequest(() => parseChainFile({ format: 1, droplet: droplet ?? '', name, tool }));
    file.droplet = droplet ?? splitName(file.tool.chain[0]!.tool).droplet;
    demandReach(caller, fullName(file));
    const find: FindPart = (part) => {
      demandReach(caller, part);
      const found = this.catalog.findTool(part);
      if (found) demandTool(caller, found);
      return found;
    };
    const publication = asRequest(() => this.prepare(file, replace, find));
    const version = await this.tools.publishAtOnce({ ...publication, reason: 'chain', jobId: null });
    await this.audit.record(caller, 'tool.chained', { tool: publication.tool, version });
    await Promise.all([this.catalog.refresh(), this.states.refresh()]);
    return this.catalog.getTool(publication.tool);
  }

  prepare(
    { tool: chain, ...parts }: ChainFile,
    mayReplace: boolean,
    find: FindPart,
  ): Omit<Publication<ChainDefinition>, 'reason' | 'jobId'> {
    checkName(parts);
    this.catalog.checkTakesRecipes(parts.droplet);
    const tool = fullName(parts);
    if (!mayReplace && this.catalog.findTool(tool)) {
      throw new ServiceError('conflict', `A tool named ${tool} exists.`, { remedy: { action: 'replace' } });
    }
    return { tool, definition: planWith(chain, find), mayReplace, loginId: null };
  }
}

/** What is wrong with a file's recipe is here wrong with the request. */
function asRequest<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    throw new ServiceError('invalid_input', `${error.message.replace(/^tool\./, '')}.`);
  }
}
