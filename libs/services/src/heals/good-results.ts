import { createHash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import { goodResultOf } from '#engine/heal/good-result';
import type { GoodResult } from '#engine/heal/types';
import type { JsonObject, Row, ToolDefinition } from '#recipes';
import { Cipher } from '../vault/cipher.js';
import { GoodResultsEntity } from '../database/entities/catalog.entities.js';
import { placeOf } from '../vault/sealed-columns.js';
import { StateRepository } from './state.repository.js';

const INPUTS_KEPT = 6;
const MAX_RESULT_LENGTH = 64_000;
const WRITE_WINDOW_MS = 10 * 60_000;

/** Whose results they are. */
export interface ResultSource {
  name: string;
  definition: ToolDefinition;
  login?: string;
}

interface Stored {
  /** Results of another login, site or output, or from before a correction, say nothing about this version. */
  fingerprint: string;
  results: GoodResult[];
}

/** What a tool lately returned with its own login, encrypted. A heal looks for these rows on the changed site. */
@Injectable()
export class GoodResults {
  private readonly windows = new WeakMap<ToolDefinition, { endsAt: number; inputs: Set<string> }>();

  constructor(
    private readonly database: DataSource,
    private readonly cipher: Cipher,
    private readonly states: StateRepository,
  ) {}

  /** Writes behind the call, and only the first few inputs in every ten minutes. */
  note(source: ResultSource, input: JsonObject, rows: Row[]): void {
    const now = performance.now();
    let window = this.windows.get(source.definition);
    if (!window || now > window.endsAt) {
      window = { endsAt: now + WRITE_WINDOW_MS, inputs: new Set() };
      this.windows.set(source.definition, window);
    }
    if (window.inputs.size >= INPUTS_KEPT) return;
    const key = JSON.stringify(input);
    if (key.length > MAX_RESULT_LENGTH || window.inputs.has(key)) return;
    window.inputs.add(key);
    // A heal can do without it.
    this.add(source, [goodResultOf(input, rows)]).catch(() => undefined);
  }

  async add(source: ResultSource, results: GoodResult[]): Promise<void> {
    const { name } = source;
    const fresh = results.map(shortened).filter(({ rows }) => rows.length > 0);
    if (fresh.length === 0) return;
    await this.states.withLock(name, async ({ transaction }) => {
      const kept = newestOfEach([...fresh, ...(await this.of(source, transaction))]).slice(0, INPUTS_KEPT);
      const stored: Stored = { fingerprint: fingerprintOf(source), results: kept };
      const envelope = await this.cipher.seal(stored, placeOf('good_results', 'results', name));
      await transaction.upsert(GoodResultsEntity, { tool: name, results: envelope }, ['tool']);
    });
  }

  /** Newest first. What a lost vault key sealed counts as absent, and is overwritten. */
  async of(source: ResultSource, manager: EntityManager = this.database.manager): Promise<GoodResult[]> {
    const row = await manager.findOneBy(GoodResultsEntity, { tool: source.name });
    const place = placeOf('good_results', 'results', source.name);
    const stored = row && (await this.cipher.open<Stored>(row.results, place).catch(() => undefined));
    return stored?.fingerprint === fingerprintOf(source) ? stored.results : [];
  }
}

export function newestOfEach(results: GoodResult[]): GoodResult[] {
  const keys = results.map(({ input }) => JSON.stringify(input));
  return results.filter((_, index) => keys.indexOf(keys[index]!) === index);
}

function fingerprintOf({ definition, login }: ResultSource): string {
  const { site, inputSchema, outputSchema, corrections = [] } = definition;
  const inputs = Object.keys(inputSchema.properties ?? {});
  return createHash('sha256')
    .update(JSON.stringify([site, login, inputs, outputSchema, ...corrections]))
    .digest('base64url');
}

function shortened({ input, rows, end }: GoodResult): GoodResult {
  const fitting = (all: Row[]): Row[] => {
    let room = MAX_RESULT_LENGTH;
    return all.filter((row) => (room -= JSON.stringify(row).length) >= 0);
  };
  return { input, rows: fitting(rows), ...(end && { end: { ...end, rows: fitting(end.rows) } }) };
}
