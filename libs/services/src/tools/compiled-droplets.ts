import { Injectable } from '@nestjs/common';
import { Engine } from '#engine/runtime/engine';
import type { NetworkPolicy, Session } from '#engine/net/types';
import type { CallOptions, FileStore, LoadedTool, StepListener } from '#engine/runtime/types';
import { redactor, tokensOf } from '#engine/session/redact';
import { type Change, LapsedDuringWrite, type ReadTool, WriteTool } from '#engine/write/write-tool';
import { type ChainDefinition, memoizeWeakly, movesFiles, type ToolDefinition } from '#recipes';
import { SiteChanges } from '../execution/site-changes.js';
import { chainTool } from '../chains/chain-tool.js';
import { ServiceError } from '../errors.js';
import { Files } from '../files/files.js';
import { isRead } from '../domain/health.js';
import { partsOfDefinition } from '../vault/definition-parts.js';
import { Sessions } from '../logins/sessions.js';
import { hasRecipe } from '../domain/version.js';
import type { Droplet, DropletSource, DropletTool, ToolAnswer } from '../domain/droplet.js';
import { splitName, titleOf } from '../domain/names.js';
import { runnableWith } from '../catalog/other-accounts.js';
import { SiteRepository } from '../catalog/site.repository.js';
import { examplesAreUnreadable } from '../catalog/stored-version.js';
import { ToolRepository, type Version } from '../catalog/tool.repository.js';

const ROWS_READ_BACK = 200;

/** The droplets that consist of a site's compiled tools. */
@Injectable()
export class CompiledDroplets implements DropletSource {
  private toolsByVersionId = new Map<string, DropletTool>();
  private chainsByVersionId = new Map<string, Version<ChainDefinition>>();
  private network: NetworkPolicy = { privateOrigins: [] };
  // Compiled at the first call: a large catalog starts quickly, and a version that does not load harms no other.
  private readonly readerOf = memoizeWeakly((definition: ToolDefinition) => this.engine.load(definition));
  private readonly writerOf = memoizeWeakly((definition: ToolDefinition) => new WriteTool(definition, this.engine));

  constructor(
    private readonly engine: Engine,
    private readonly tools: ToolRepository,
    private readonly sites: SiteRepository,
    private readonly sessions: Sessions,
    private readonly changes: SiteChanges,
    private readonly files: Files,
  ) {}

  /** Versions never change, so only those that are new to this process are read. */
  async load(): Promise<Droplet[]> {
    const activeIds = await this.tools.activeVersionIds();
    const unseen = await this.tools.anyVersionsById(activeIds.filter((id) => !this.toolsByVersionId.has(id)));
    // Read after the tools, so that no tool is offered before its site is allowed.
    await this.loadSites();

    const known = new Map(this.toolsByVersionId);
    for (const version of unseen) {
      if (hasRecipe(version)) known.set(version.id, this.toolOf(version));
      else this.chainsByVersionId.set(version.id, version as Version<ChainDefinition>);
    }
    this.linkChains(activeIds, known);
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

  /** At every load, since a chain is what its parts are now. */
  private linkChains(activeIds: string[], known: Map<string, DropletTool>): void {
    const active = new Set(activeIds);
    const byName = new Map([...known].flatMap(([id, tool]) => (active.has(id) ? [[tool.name, tool] as const] : [])));
    for (const [id, version] of this.chainsByVersionId) {
      if (active.has(id))
        known.set(
          id,
          chainTool(version, (name) => byName.get(name), known.get(id)),
        );
      else this.chainsByVersionId.delete(id);
    }
  }

  private async loadSites(): Promise<void> {
    const [network, limits] = await Promise.all([this.sites.networkPolicy(), this.sites.limitsByOrigin()]);
    const allowed = new Set(network.privateOrigins);
    // A site that is closed must not answer from the cache either.
    for (const origin of this.network.privateOrigins) if (!allowed.has(origin)) this.changes.noteChange(origin);
    this.network = network;
    this.engine.queues.setLimits(limits);
  }

  private toolOf({ id, tool: name, number, definition, loginId, privateTo, isUnreadable }: Version): DropletTool {
    // A summary and a schema name choices and examples from the account that the tool was built with.
    const shown = privateTo ? partsOfDefinition(definition, { hasLogin: true }).clear : definition;
    const { title, summary, authority, inputSchema, outputSchema } = shown;
    const runnableBy = (login: string | null): ToolDefinition =>
      runnableWith(login, definition, { login: loginId, privateTo });
    this.engine.noteHabits(definition);
    const isWrite = authority === 'write';
    const isEdit = isWrite && definition.recipe.steps.some((step) => step.op === 'http' && step.write?.edits);
    const changes: DropletTool['changes'] = (input, { login = loginId, signal, callerId }) => {
      const network = this.networkFor(callerId);
      const look = (session?: Session): Promise<Change[]> =>
        this.writerOf(runnableBy(login)).changes(input, { network, session, signal });
      return login === null ? look() : this.sessions.use(login, signal, look);
    };
    return {
      name,
      droplet: splitName(name).droplet,
      title,
      summary,
      authority,
      isDestructive: definition.isDestructive === true,
      version: number,
      revision: id,
      inputSchema,
      outputSchema,
      definition,
      movesFiles: movesFiles(definition),
      login: loginId ?? undefined,
      privateTo: privateTo ?? undefined,
      preview: isWrite ? (input) => this.writerOf(runnableBy(loginId)).preview(input) : undefined,
      changes: isEdit ? changes : undefined,
      call: async (input, options) => {
        const { login = loginId, signal, limit, fields, beforeSending, beforeFallback, owner } = options;
        if (isUnreadable) throw examplesAreUnreadable({ tool: name, number });
        if (isWrite && !beforeSending) throw new ServiceError('forbidden', 'A write is sent only with an approval.');
        const onStep: StepListener = (step) => options.onStep?.(Object.assign(step, { version: number }));
        const run = async (session?: Session): Promise<ToolAnswer> => {
          if (session) options.onSession?.(session);
          let network = this.networkFor(options.callerId);
          if (options.isWatch) network = { ...network, revalidation: { owner: `${name} ${login}`, asked: new Set() } };
          const files: FileStore | undefined =
            owner && (async (head, bytes) => (await this.files.keep(owner, head, bytes)).url);
          const access = { files, signal, hasDeadline: true, limit, fields, onStep, beforeFallback, session, network };
          const withholdsExamples = Boolean(privateTo) && login !== loginId;
          if (!isWrite)
            return read(this.readerOf(runnableBy(login)), input, Object.assign(access, { withholdsExamples }));
          try {
            return await this.writerOf(runnableBy(login)).send(input, {
              ...access,
              beforeSending,
              openFile: async (name) => (await this.files.openApproved(options.files?.[name] ?? '')).read,
              shown: options.shown,
              readTools: this.readToolsAt(definition.site, options.callable ?? [], login, access),
            });
          } catch (error) {
            if (error instanceof LapsedDuringWrite && login !== null && session) this.renewSoon(login, session);
            throw error;
          }
        };
        const attempt = isRead(definition)
          ? run
          : (session?: Session) => this.changes.during(definition.origins, () => run(session));
        if (login === null) return attempt();
        if (login !== loginId) await this.sessions.check(login, definition.site);
        return this.sessions.use(login, signal, attempt);
      },
    };
  }

  private networkFor(caller: string | null | undefined): NetworkPolicy {
    return caller ? Object.assign({ caller }, this.network) : this.network;
  }

  /** They read with the write's own session, and what they read stays with the write. */
  private readToolsAt(
    site: string,
    tools: readonly DropletTool[],
    login: string | null,
    { network, session }: Pick<CallOptions, 'network' | 'session'>,
  ): ReadTool[] {
    return tools.flatMap((tool) => {
      const { name, definition } = tool;
      if (definition?.site !== site || !isRead(definition) || definition.marksRecords || movesFiles(definition))
        return [];
      const readWith: ReadTool['read'] = async (input, signal) =>
        (
          await this.engine
            .load(runnableWith(login, definition, tool))
            .call(input, { network, session, signal, limit: ROWS_READ_BACK, fallback: false })
        ).result;
      return { name, definition, read: readWith };
    });
  }

  /** The write has had its one try, but the next should find a session that works. */
  private renewSoon(login: string, lapsed: Session): void {
    const user = { signal: new AbortController().signal, onHeldUp: () => undefined };
    this.sessions
      .of(login)
      .sourceFor(user)
      .renew(lapsed)
      .catch(() => undefined);
  }
}

/** Why a recipe failed is shown and stored, and can quote a site that echoes the session's token. */
async function read(tool: LoadedTool, input: unknown, options: CallOptions): Promise<ToolAnswer> {
  const { session } = options;
  if (!session) return tool.call(input, options);
  const hide = (reason: string): string => redactor(tokensOf(session))(reason);
  const { result, meta } = await tool.call(input, {
    ...options,
    beforeFallback: async (reason) => (await options.beforeFallback?.(hide(reason))) ?? true,
  });
  return { result, meta: meta.fallbackReason ? { ...meta, fallbackReason: hide(meta.fallbackReason) } : meta };
}

function dropletOf(id: string, tools: DropletTool[]): Droplet {
  const sites = new Set(tools.flatMap((tool) => tool.parts ?? tool).map((tool) => tool.definition?.site));
  return {
    id,
    title: titleOf(id),
    summary: `Tools for ${[...sites].join(', ') || 'no site'}.`,
    kind: 'compiled',
    tools,
    actions: [],
  };
}
