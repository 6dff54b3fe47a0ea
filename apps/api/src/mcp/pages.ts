import { randomUUID } from 'node:crypto';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { Injectable } from '@nestjs/common';
import type { Json } from '#recipes';
import { type App, demandDroplet } from '#services/domain/policy';
import { Config } from '#services/config/config';
import { ServiceError } from '#services/errors';
import { structured } from './results.js';

const KEPT_MS = 15 * 60_000;
/** In characters, for all apps together. The newest result is kept whatever its size. */
const MAX_KEPT_SIZE = 16_000_000;

export interface LargeResult {
  app: App;
  /** The droplet that gave it, if one did. */
  droplet?: string;
  /** Rows are split between rows, and anything else as text. */
  content: Json[] | string;
  size: number;
  meta?: object;
}

/** Keeps results that would flood an agent, so that their pages are of one call and the tool does not run again. */
@Injectable()
export class Pages {
  readonly size: number;
  private readonly kept = new Map<string, LargeResult & { expiry: NodeJS.Timeout }>();

  constructor(config: Config) {
    this.size = config.mcpPageSize;
  }

  first(result: LargeResult): CallToolResult {
    let total = [...this.kept.values()].reduce((sum, { size }) => sum + size, result.size);
    for (const [id, { size, expiry }] of this.kept) {
      if (total <= MAX_KEPT_SIZE) break;
      this.kept.delete(id);
      clearTimeout(expiry);
      total -= size;
    }
    const id = randomUUID();
    this.kept.set(id, { ...result, expiry: setTimeout(() => this.kept.delete(id), KEPT_MS).unref() });
    return this.pageOf(id, result, 0);
  }

  /** Structured content. If that is too large it is paged as text, and only its `essentials` stay structured. */
  fit(app: App, content: object, essentials: object = {}): CallToolResult {
    const text = JSON.stringify(content);
    if (text.length <= this.size) return structured(content);
    const page = this.first({ app, content: text, size: text.length });
    return { ...page, structuredContent: { ...essentials, notice: 'The rest is in the text, which comes in pages.' } };
  }

  /** Another app's result is as good as absent. */
  next(app: App, cursor: string): CallToolResult {
    const [, id = '', start] = /^([\w-]+):(\d+)$/.exec(cursor) ?? [];
    const result = this.kept.get(id);
    if (result?.app.id !== app.id || Number(start) >= result.content.length) {
      throw new ServiceError('not_found', 'There is no such page, or it is no longer kept. Call the tool again.');
    }
    if (result.droplet) demandDroplet(app, result.droplet);
    return this.pageOf(id, result, Number(start));
  }

  private pageOf(id: string, { content, meta }: LargeResult, start: number): CallToolResult {
    const isText = typeof content === 'string';
    const end = isText ? endOfText(content, start, this.size) : endOfRows(content, start, this.size);
    const total = content.length;
    const next = end < total ? `${id}:${end}` : undefined;
    const notice =
      `The result is large, so it comes in pages. This one has ${isText ? 'characters' : 'rows'} ${start + 1} to ${end} of ${total}. ` +
      (next
        ? `For the next, call get_page (or run_tool with that name) with {"cursor": "${next}"}.`
        : 'It is the last.');
    if (isText) return { content: [content.slice(start, end), notice].map((text) => ({ type: 'text', text })) };
    const page = { from: start + 1, to: end, total, next, notice };
    // `meta` comes first, so that a client which cuts a long text keeps the notice.
    return structured({ meta: { ...meta, ...(next && { hasMore: true }), page }, result: content.slice(start, end) });
  }
}

/** At least one row, however large. */
function endOfRows(rows: Json[], start: number, size: number): number {
  let end = start;
  for (let used = 0; end < rows.length; end++) {
    used += JSON.stringify(rows[end]).length + 1;
    if (used > size && end > start) break;
  }
  return end;
}

/** Never between the two halves of a character. */
function endOfText(text: string, start: number, size: number): number {
  const end = Math.min(start + size, text.length);
  return text.codePointAt(end - 1)! > 0xffff ? end - 1 : end;
}
