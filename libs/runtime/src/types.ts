import type { JsonObject, Row, Strategy } from '#recipes';

/** A session for the one origin of `url`, as `POST /v1/logins` takes it. It is not renewed when it lapses. */
export interface SiteLogin {
  url: string;
  /** An API token, or a `Cookie` header. */
  headers?: Record<string, string>;
  /** Playwright's `storageState`. */
  session?: unknown;
}

export interface RuntimeOptions {
  logins?: SiteLogin[];
  /** The origins that may be on a private network. By default those that a tool's file names, as with an import. */
  privateOrigins?: string[];
  /** For a tool or a fallback that needs a browser. By default `TOOLDROP_CHROMIUM`, or else one that is found. */
  chromiumPath?: string;
  /** The DevTools address of a running browser, to use instead. */
  browserUrl?: string;
  /** Such as `http://user:password@host:3128`. By default `TOOLDROP_PROXY`; an empty text means none. */
  proxy?: string;
  /** By default `TOOLDROP_NO_PROXY`. */
  noProxy?: string[];
  /** A file of authorities to trust besides the usual ones. By default `TOOLDROP_CA_FILE`. */
  caFile?: string;
  /** By origin. What is left out has the server's default; a rate of null means no limit. */
  siteLimits?: Record<string, { concurrency?: number; requestsPerSecond?: number | null; isOwn?: boolean }>;
}

export interface CallOptions {
  limit?: number;
  fields?: string[];
  signal?: AbortSignal;
  /** Whether the browser may answer when the recipe fails. True by default. */
  fallback?: boolean;
  /** Takes a download's bytes as they come, and gives the result's `url`. If they throw, drop what came. */
  saveFile?: (file: { name: string; mediaType: string }, bytes: AsyncIterable<Uint8Array>) => Promise<string>;
}

export interface Answer<Result = Row | Row[]> {
  result: Result;
  meta: { strategy: Strategy; durationMs: number; requests: number; hasMore?: boolean; fallbackReason?: string };
}

export interface RunnableTool {
  /** Such as `droplet_shop_search`. */
  name: string;
  title: string;
  summary: string;
  inputSchema: JsonObject;
  outputSchema: JsonObject;
  /** Rejects with a `ToolError`. Its code is `recipe_failed` when the site has changed. */
  call<Result = Row | Row[]>(input?: object, options?: CallOptions): Promise<Answer<Result>>;
}

export interface LoadedFile {
  tools: RunnableTool[];
  /** The names of its write and destructive tools, which run only behind a server's approvals. */
  leftOut: string[];
}
