import type { Cipher } from './cipher.js';
import type { Failure } from '../errors.js';

/** Every column that holds envelopes of the `Cipher`. Rotation re-encrypts exactly these. */
export const SEALED_TABLES = {
  agreements: { key: 'path', owner: 'file', columns: ['contents'] },
  approvals: { key: 'id', owner: 'approval', columns: ['request', 'answer', 'detail'] },
  batches: { key: 'job_id', owner: 'batch', columns: ['settings'] },
  batch_inputs: { key: 'id', owner: 'batch', columns: ['inputs'] },
  batch_results: { key: 'id', owner: 'batch', columns: ['outcome'] },
  captures: {
    key: 'job_id',
    owner: 'job',
    columns: ['request', 'terms', 'capture', 'draft', 'evidence', 'validated', 'screenshot', 'picture'],
  },
  files: { key: 'id', owner: 'file', columns: ['facts'] },
  good_results: { key: 'tool_name', owner: 'tool', columns: ['results'] },
  jobs: {
    key: 'id',
    owner: 'job',
    columns: ['answer', 'interview', 'change', 'log', 'unchecked_rows', 'report', 'error'],
  },
  logins: { key: 'id', owner: 'login', columns: ['credentials', 'session', 'problem'] },
  runs: { key: 'id', owner: 'run', columns: ['error'] },
  tools: { key: 'name', owner: 'tool', columns: ['problem'] },
  versions: { key: 'id', owner: 'version', columns: ['examples', 'note'] },
  watch_runs: { key: 'id', owner: 'watch run', columns: ['report'] },
  watches: { key: 'id', owner: 'watch', columns: ['settings', 'baseline', 'last_run'] },
  webhooks: { key: 'id', owner: 'webhook', columns: ['target'] },
  webhook_events: { key: 'id', owner: 'event', columns: ['data'] },
} as const;

export type SealedTable = keyof typeof SEALED_TABLES;
export type ColumnOf<Table extends SealedTable> = (typeof SEALED_TABLES)[Table]['columns'][number];

/** Stands for an error whose key is lost. */
export const UNREADABLE: Failure = {
  code: 'service_unavailable',
  detail: 'The cause was encrypted with another TOOLDROP_VAULT_KEY.',
};

/** The name that ties an envelope to its row and column. */
export function placeOf<Table extends SealedTable>(table: Table, column: ColumnOf<Table>, id: string): string {
  return `The ${column} of ${SEALED_TABLES[table].owner} ${id}`;
}

/** The values of one nullable column, on their way into and out of their envelopes. */
export class SealedColumn<Table extends SealedTable, Value> {
  constructor(
    private readonly cipher: Cipher,
    private readonly table: Table,
    private readonly column: ColumnOf<Table>,
  ) {}

  async seal(id: string, value: Value | null | undefined): Promise<Buffer | null> {
    return value === null || value === undefined ? null : this.cipher.seal(value, this.placeOf(id));
  }

  async open(id: string, envelope: Buffer | null): Promise<Value | undefined> {
    return envelope ? this.cipher.open<Value>(envelope, this.placeOf(id)) : undefined;
  }

  /** For showing: one row under a lost key must not make a whole list unreadable. */
  openOr(id: string, envelope: Buffer | null, lost: Value | undefined): Promise<Value | undefined> {
    return this.open(id, envelope).catch(() => lost);
  }

  private placeOf(id: string): string {
    return placeOf(this.table, this.column, id);
  }
}
