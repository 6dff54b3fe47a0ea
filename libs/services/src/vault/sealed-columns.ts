/** Every column that holds envelopes of the `Cipher`. Rotation re-encrypts exactly these. */
export const SEALED_TABLES = {
  approvals: { key: 'id', owner: 'approval', columns: ['request', 'answer'] },
  captures: {
    key: 'job_id',
    owner: 'job',
    columns: ['request', 'capture', 'draft', 'evidence', 'validated', 'screenshot'],
  },
  good_results: { key: 'tool_name', owner: 'tool', columns: ['results'] },
  jobs: { key: 'id', owner: 'job', columns: ['answer', 'interview'] },
  logins: { key: 'id', owner: 'login', columns: ['credentials', 'session'] },
  watches: { key: 'id', owner: 'watch', columns: ['settings', 'baseline', 'last_run'] },
  webhooks: { key: 'id', owner: 'webhook', columns: ['target'] },
  webhook_events: { key: 'id', owner: 'event', columns: ['data'] },
} as const;

export type SealedTable = keyof typeof SEALED_TABLES;

/** The name that ties an envelope to its row and column. */
export function placeOf<Table extends SealedTable>(
  table: Table,
  column: (typeof SEALED_TABLES)[Table]['columns'][number],
  id: string,
): string {
  return `The ${column} of ${SEALED_TABLES[table].owner} ${id}`;
}
