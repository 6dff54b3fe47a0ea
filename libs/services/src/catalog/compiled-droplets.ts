import { Injectable } from '@nestjs/common';
import { Engine } from '#engine/engine';
import type { NetworkPolicy } from '#engine/net/types';
import type { LoadedTool } from '#engine/runtime/types';
import { Sessions } from '../vault/sessions.js';
import type { Droplet, DropletSource, DropletTool } from './droplet.js';
import { splitName, titleOf } from './names.js';
import { SiteRepository } from './site.repository.js';
import { ToolRepository, type Version } from './tool.repository.js';

/** The droplets that consist of a site's compiled tools. */
@Injectable()
export class CompiledDroplets implements DropletSource {
  private toolsByVersionId = new Map<string, DropletTool>();
  private network: NetworkPolicy = { privateOrigins: [] };

  constructor(
    private readonly engine: Engine,
    private readonly tools: ToolRepository,
    private readonly sites: SiteRepository,
    private readonly sessions: Sessions,
  ) {}

  /** Versions never change, so only those that are new to this process are read. */
  async load(): Promise<Droplet[]> {
    const activeIds = await this.tools.activeVersionIds();
    const unseen = await this.tools.versionsById(activeIds.filter((id) => !this.toolsByVersionId.has(id)));
    // Read after the tools, so that no tool is offered before its site is allowed.
    this.network = await this.sites.networkPolicy();

    const known = new Map(this.toolsByVersionId);
    for (const version of unseen) known.set(version.id, this.toolOf(version));
    this.toolsByVersionId = new Map();
    const toolsByDroplet = new Map<string, DropletTool[]>();
    for (const id of activeIds) {
      const tool = known.get(id);
      if (!tool) continue; // deleted between the two reads
      this.toolsByVersionId.set(id, tool);
      toolsByDroplet.set(tool.droplet, [...(toolsByDroplet.get(tool.droplet) ?? []), tool]);
    }
    return [...toolsByDroplet].map(([id, tools]) => dropletOf(id, tools));
  }

  private toolOf({ tool: name, number, definition, loginId }: Version): DropletTool {
    const { title, summary, authority, inputSchema, outputSchema } = definition;
    // Compiled at the first call: a large catalog starts quickly, and a version that does not load harms no other.
    let loaded: LoadedTool | undefined;
    return {
      name,
      droplet: splitName(name).droplet,
      title,
      summary,
      authority,
      isDestructive: false,
      version: number,
      inputSchema,
      outputSchema,
      definition,
      login: loginId ?? undefined,
      call: async (input, { login = loginId, ...options }) => {
        const tool = (loaded ??= this.engine.load(definition));
        if (login === null) return tool.call(input, { ...options, network: this.network });
        if (login !== loginId) await this.sessions.check(login, definition.site);
        return this.sessions.use(login, options.signal, (session) =>
          tool.call(input, { ...options, session, network: this.network }),
        );
      },
    };
  }
}

function dropletOf(id: string, tools: DropletTool[]): Droplet {
  const sites = new Set(tools.map((tool) => tool.definition?.site));
  return { id, title: titleOf(id), summary: `Tools for ${[...sites].join(', ')}.`, tools };
}
