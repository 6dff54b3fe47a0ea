import type { Fault, Reading, Remedy } from './types/index.js';

/** As much of `fetch` as the client needs. */
export type Fetch = (
  url: string,
  request: { method: string; headers: Record<string, string>; body?: string | Blob; signal?: AbortSignal },
) => Promise<{ status: number; text(): Promise<string>; body?: ReadableStream<Uint8Array> | null }>;

export interface ClientOptions {
  /** Such as `http://127.0.0.1:4747`. In a page that toolDrop serves, `''` will do. */
  url: string;
  /** A person's key, an app's key or a session's token. */
  key?: string;
  /** Cancels every request. */
  signal?: AbortSignal;
  fetch?: Fetch;
}

export interface RequestOptions {
  /** Values that are undefined are left out. */
  query?: object;
  headers?: Record<string, string>;
  /** The answer is given as it came, and not read as JSON. */
  isText?: boolean;
}

/** The API refused. With the code `unreachable` or `not_tooldrop`, it is the client that says so. */
export class ApiError extends Error implements Fault {
  override readonly name = 'ApiError';
  /** Leads the operator to the run and to the server's log. */
  requestId?: string;
  /** Seconds after which another try may succeed. */
  retryAfter?: number;
  /** With the code `ambiguous`: both readings, each with the correction that chooses it. */
  readings?: Reading[];
  /** The dashboard's page on which the caller gives or renews their own login. */
  connectUrl?: string;
  remedy?: Remedy;
  next?: string;

  constructor(
    /** 0 when nothing answered. */
    readonly status: number,
    readonly code: string,
    readonly detail: string,
    /** The heal that deals with the failure. */
    readonly job?: string,
    options?: ErrorOptions,
  ) {
    super(detail, options);
  }
}

export class Connection {
  readonly url: string;

  constructor(private readonly options: ClientOptions) {
    this.url = options.url.replace(/\/+$/, '');
  }

  /** Nothing is ever sent twice. An answer without a body gives undefined. */
  async request<Answer>(method: string, path: string, body?: unknown, options: RequestOptions = {}): Promise<Answer> {
    const { status, text } = await this.exchange(method, path + queryText(options.query), body, options.headers);
    return options.isText && status === 200 ? (text as Answer) : this.answerOf(status, text);
  }

  /** An answer's bytes as they come. */
  async stream(path: string): Promise<ReadableStream<Uint8Array>> {
    const { status, text, body } = await this.exchange('GET', path, undefined, undefined, true);
    return body ?? this.answerOf(status, text);
  }

  private answerOf<Answer>(status: number, text: string): Answer {
    const stranger = (how: string): ApiError =>
      new ApiError(status, 'not_tooldrop', `${this.name} answered ${status} ${how}. Is that toolDrop's address?`);
    let answer: unknown;
    try {
      answer = text === '' ? undefined : JSON.parse(text);
    } catch {
      throw stranger('without JSON');
    }
    if (status >= 200 && status < 300) return answer as Answer;
    const { code, detail, job, requestId, retryAfter, remedy, next, readings, connectUrl } = (answer ??
      {}) as Partial<ApiError>;
    if (typeof code !== 'string' || typeof detail !== 'string') throw stranger('without a reason');
    throw Object.assign(new ApiError(status, code, detail, job), {
      requestId,
      retryAfter,
      remedy,
      next,
      readings,
      connectUrl,
    });
  }

  get<Answer>(path: string, query?: object): Promise<Answer> {
    return this.request('GET', path, undefined, { query });
  }

  post<Answer>(path: string, body?: unknown, query?: object): Promise<Answer> {
    return this.request('POST', path, body, { query });
  }

  private get name(): string {
    return this.url || 'The server';
  }

  private async exchange(
    method: string,
    path: string,
    value: unknown,
    more?: Record<string, string>,
    isStreamed = false,
  ): Promise<{ status: number; text: string; body?: ReadableStream<Uint8Array> | null }> {
    const { key, signal, fetch = globalThis.fetch } = this.options;
    const body = value instanceof Blob ? value : (JSON.stringify(value) as string | undefined);
    const headers = {
      ...(key && { authorization: `Bearer ${key}` }),
      ...(typeof body === 'string' && { 'content-type': 'application/json' }),
      ...more,
    };
    try {
      const response = await fetch(this.url + path, { method, headers, body, signal });
      if (isStreamed && response.status === 200) return { status: 200, text: '', body: response.body };
      return { status: response.status, text: await response.text() };
    } catch (cause) {
      signal?.throwIfAborted();
      throw new ApiError(0, 'unreachable', `${this.name} does not answer.`, undefined, { cause });
    }
  }
}

/** A template tag that keeps each value within its own segment of the path. */
export function path(parts: TemplateStringsArray, ...values: (string | number)[]): string {
  const segments = values.map((value) => {
    if (/^\.{0,2}$/.test(String(value))) throw new ApiError(404, 'not_found', `"${value}" is not a name or an id.`);
    return encodeURIComponent(value);
  });
  return String.raw(parts, ...segments);
}

function queryText(query: object = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  return given.length === 0 ? '' : `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}

/** A group of routes. */
export abstract class Routes {
  constructor(protected readonly api: Connection) {}
}
