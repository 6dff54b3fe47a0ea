import { Engine } from '#engine/runtime/engine';
import { outboundSettingsOf } from '#engine/net/connecting/outbound-settings';
import type { SiteLimits } from '#engine/net/pacing/site-queues';
import type { Session } from '#engine/net/types';
import { importSession } from '#engine/session/imported';
import { redactError, redactor, tokensOf } from '#engine/session/redact';
import { isObject, parseToolFile, ToolError, type ToolFile } from '#recipes';
import type { Answer, CallOptions, LoadedFile, RunnableTool, RuntimeOptions, SiteLogin } from './types.js';

/** Runs exported read tools with the same code and checks as the server. One serves any number of tools and calls. */
export class Runtime {
  private readonly engine: Engine;
  private readonly sessions: Map<string, Session>;

  constructor(private readonly options: RuntimeOptions = {}) {
    const { logins = [], chromiumPath, browserUrl, proxy, noProxy, caFile, siteLimits = {} } = options;
    const { env } = process;
    const outbound = outboundSettingsOf({
      ...env,
      TOOLDROP_PROXY: proxy ?? env.TOOLDROP_PROXY,
      TOOLDROP_NO_PROXY: noProxy?.join() ?? env.TOOLDROP_NO_PROXY,
      TOOLDROP_CA_FILE: caFile ?? env.TOOLDROP_CA_FILE,
    });
    this.sessions = new Map(logins.map(sessionOf));
    this.engine = new Engine({ chromiumPath, browserUrl, outbound });
    this.engine.queues.setLimits(new Map(Object.entries(siteLimits).map(checkedLimits)));
  }

  /** Takes the parsed JSON of `tooldrop export`. */
  load(file: unknown): RunnableTool {
    const parsed = parseToolFile(file);
    if (isRead(parsed)) return this.runnable(parsed);
    throw new ToolError('forbidden', `${nameOf(parsed)} changes its site, so it runs only behind a server's approvals`);
  }

  /** Takes that of `tooldrop droplets export` too. */
  loadAll(file: unknown): LoadedFile {
    const files =
      isObject(file) && Array.isArray(file.tools)
        ? file.tools.map((each) => parseToolFile({ format: file.format, droplet: file.droplet, ...(each as object) }))
        : [parseToolFile(file)];
    return {
      tools: files.filter(isRead).map((each) => this.runnable(each)),
      leftOut: files.filter((each) => !isRead(each)).map(nameOf),
    };
  }

  /** Closes its connections and its browser. */
  close(): Promise<void> {
    return this.engine.close();
  }

  private runnable(file: ToolFile): RunnableTool {
    const { title, summary, site, origins, inputSchema, outputSchema } = file.tool;
    const loaded = this.engine.load(file.tool);
    const session = this.sessions.get(site);
    const network = { privateOrigins: this.options.privateOrigins ?? origins };
    // Why a recipe failed can quote a site that echoes the session's token.
    const hide = redactor(session ? tokensOf(session) : []);

    const call = async <Result>(input: object = {}, options: CallOptions = {}): Promise<Answer<Result>> => {
      const { limit, fields, fallback, saveFile, signal = new AbortController().signal } = options;
      const began = performance.now();
      const { result, meta } = await loaded
        .call(input, { limit, fields, fallback, signal, network, session, files: saveFile })
        .catch((error: unknown) => Promise.reject(session ? redactError(error, hide) : (error as Error)));
      if (meta.fallbackReason) meta.fallbackReason = hide(meta.fallbackReason);
      return { result: result as Result, meta: { ...meta, durationMs: Math.round(performance.now() - began) } };
    };
    return { name: nameOf(file), title, summary, inputSchema, outputSchema, call };
  }
}

function isRead({ tool }: ToolFile): boolean {
  return tool.authority === 'read' && !tool.isDestructive;
}

function nameOf({ droplet, name }: ToolFile): string {
  return `droplet_${droplet}_${name}`;
}

function checkedLimits([url, limits]: [string, SiteLimits]): [string, SiteLimits] {
  const { concurrency = 1, requestsPerSecond } = limits;
  if (URL.canParse(url) && concurrency >= 1 && (requestsPerSecond ?? 1) > 0) return [new URL(url).origin, limits];
  throw new ToolError('invalid_input', 'siteLimits needs origins, with a concurrency from 1 and a rate above 0');
}

function sessionOf(login: SiteLogin): [string, Session] {
  if (!isObject(login) || typeof login.url !== 'string' || !/^https?:/i.test(login.url) || !URL.canParse(login.url)) {
    throw new ToolError('invalid_input', 'A login needs a "url" of its site, with "headers" or "session"');
  }
  const { origin } = new URL(login.url);
  return [origin, importSession(login, origin)];
}
