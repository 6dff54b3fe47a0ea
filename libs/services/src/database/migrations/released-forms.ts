import type { EntityManager, MigrationInterface, QueryRunner } from 'typeorm';
import { compileTests, testsOf } from '#engine/spec/conditions';
import type { Row } from '#recipes';
import type { Cipher } from '../../vault/cipher.js';
import { type ColumnOf, placeOf, SEALED_TABLES, type SealedTable } from '../../vault/sealed-columns.js';
import { hasTable } from '../../vault/has-table.js';

/** What a capture of release 0.1.0 added to its request. Its filters tested further fields of its sample. */
interface Inferred {
  sample?: Row[];
  filters?: { field: string; is: 'equal' | 'different'; value: string }[];
}

/** A capture or a draft. That of a heal or a correction holds a build's. */
interface Artifact {
  inferred?: Inferred;
  capture?: Artifact;
}

/** An empty table, which is there while a value waits for its key. */
const UNFINISHED = 'released_forms_unfinished';

const OF_OPEN_JOBS = `WHERE job_id IN (SELECT id FROM jobs WHERE status IN ('running', 'waiting'))`;

const SITES_OF_WATCHES = `
  SELECT watches.id, definition FROM watches
    JOIN tools ON tools.name = watches.tool_name
    JOIN versions ON versions.tool_name = tools.name AND versions.number = tools.version`;

function withConditions({ filters = [], sample = [], ...inferred }: Inferred): object {
  const shown = (row: Row): Row =>
    Object.fromEntries(Object.entries(row).filter(([name]) => !filters.some(({ field }) => field === name)));
  const conditions = filters.map(({ field, is, value }) => ({
    name: field,
    tests: testsOf(is, value),
    known: sample.map((row) => ({ row: shown(row), value: row[field] ?? null })),
  }));
  const kept = sample.filter((row) => conditions.every(({ name, tests }) => compileTests(tests)(row[name])));
  return { ...inferred, sample: kept.map(shown), conditions };
}

function withoutFilters(artifact: Artifact): object | undefined {
  if (artifact.inferred?.filters) return { ...artifact, inferred: withConditions(artifact.inferred) };
  const capture = artifact.capture && withoutFilters(artifact.capture);
  return capture && { ...artifact, capture };
}

async function convertSealed(manager: EntityManager, cipher: Cipher): Promise<void> {
  /** Holds one value at a time, since a capture is large. */
  async function rewrite<Table extends SealedTable, Value>(
    [table, column, where = '']: [Table, ColumnOf<Table>, string?],
    convert: (value: Value, id: string) => object | undefined,
  ): Promise<void> {
    const { key } = SEALED_TABLES[table];
    for (const { id } of await manager.query<{ id: string }[]>(`SELECT ${key} AS id FROM ${table} ${where}`)) {
      const read = `SELECT ${column} AS envelope FROM ${table} WHERE ${key} = $1 FOR NO KEY UPDATE`;
      const [row] = await manager.query<{ envelope: Buffer | null }[]>(read, [id]);
      if (!row?.envelope) continue;
      const place = placeOf(table, column, id);
      const old = await cipher.open<Value>(row.envelope, place).catch(() => undefined);
      if (!old) await manager.query(`CREATE TABLE IF NOT EXISTS ${UNFINISHED} ()`);
      const value = old && convert(old, id);
      if (!value) continue;
      await manager.query(`UPDATE ${table} SET ${column} = $2 WHERE ${key} = $1`, [
        id,
        await cipher.seal(value, place),
      ]);
    }
  }

  for (const column of ['capture', 'draft'] as const) await rewrite(['captures', column, OF_OPEN_JOBS], withoutFilters);
  const watches = await manager.query<{ id: string; definition: string }[]>(SITES_OF_WATCHES);
  const sites = new Map(watches.map(({ id, definition }) => [id, (JSON.parse(definition) as { site?: string }).site]));
  await rewrite(['watches', 'baseline'], (baseline: { site?: string }, id) =>
    baseline.site ? undefined : { ...baseline, site: sites.get(id) },
  );
  await rewrite(['webhooks', 'target'], (target: { url?: string; format?: string }) =>
    target.url && !target.format ? { ...target, format: 'webhook' } : undefined,
  );
}

/** What no key opened at the migration is tried again at each start, since its key may be back. */
export async function finishReleasedForms(transaction: EntityManager, cipher: Cipher): Promise<void> {
  if (!(await hasTable(transaction, UNFINISHED))) return;
  await transaction.query(`DROP TABLE ${UNFINISHED}`);
  await convertSealed(transaction, cipher);
}

/** Gives what release 0.1.0 stored the one form that is read now. */
export function releasedForms(cipher: Cipher): new () => MigrationInterface {
  async function sealInterviews(runner: QueryRunner): Promise<void> {
    const rows = (await runner.query(`
      SELECT id, question, questions FROM jobs
        WHERE interview IS NULL AND (question IS NOT NULL OR questions IS NOT NULL)`)) as {
      id: string;
      question: string | null;
      questions: string | null;
    }[];
    for (const { id, question, questions } of rows) {
      const open = question ? (JSON.parse(question) as { id: string }) : undefined;
      const asked: unknown = JSON.parse(questions ?? '[]');
      await runner.query('UPDATE jobs SET interview = $2, question = $3, questions = NULL WHERE id = $1', [
        id,
        await cipher.seal({ open, asked }, placeOf('jobs', 'interview', id)),
        open && JSON.stringify({ id: open.id }),
      ]);
    }
    await runner.query('ALTER TABLE jobs DROP questions');
  }

  return class ReleasedForms implements MigrationInterface {
    readonly name = 'ReleasedForms1000000000620';

    async up(runner: QueryRunner): Promise<void> {
      await convertSealed(runner.manager, cipher);
      await sealInterviews(runner);
    }

    async down(runner: QueryRunner): Promise<void> {
      await runner.query('ALTER TABLE jobs ADD questions text');
    }
  };
}
