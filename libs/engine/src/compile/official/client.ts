import { ToolError, type Page } from '#recipes';
import { exchangeOf as fetched } from '../../capture/exports.js';
import type { Engine } from '../../runtime/engine.js';
import type { Exchange } from '../../net/types.js';
import type { Access } from '../../runtime/types.js';

const MAX_REQUESTS = 25;
const HEADERS = { accept: 'application/json, */*;q=0.5' };

/** Sends the few GET requests by which an API is found. */
export class ApiClient {
  private sent = 0;

  constructor(
    private readonly engine: Engine,
    private readonly access: Access,
  ) {}

  /** Undefined when there is no answer, or no request is left. */
  async get(url: string): Promise<Page | undefined> {
    if (this.sent++ >= MAX_REQUESTS) return undefined;
    try {
      return await this.engine.fetch({ url, headers: HEADERS }, this.access);
    } catch (error) {
      this.access.signal.throwIfAborted();
      if (error instanceof ToolError) return undefined;
      throw error;
    }
  }
}

export function exchangeOf(url: string, page: Page): Exchange {
  return fetched(url, page, HEADERS);
}
