import type { MigrationInterface, QueryRunner } from 'typeorm';
import { compileTests, testsOf } from '#engine/spec/conditions';
import type { Row } from '#recipes';
import type { Cipher } from '../../vault/cipher.js';
import { type ColumnOf, placeOf, SEALED_TABLES, type SealedTable } from '../../vault/sealed-columns.js';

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

/** Gives what release 0.1.0 stored the one form that is read now. */
export function releasedForms(cipher: Cipher): new () => MigrationInterface {
  /** Holds one value at a time, since a capture is large. One that no key opens stays as it is. */
  async function rewrite<Table extends SealedTable, Value>(
    runner: QueryRunner,
    [table, column, where = '']: [Table, ColumnOf<Table>, string?],
    convert: (value: Value, id: string) => object | undefined,
  ): Promise<void> {
    const { key } = SEALED_TABLES[table];
    for (const { id } of (await runner.query(`SELECT ${key} AS id FROM ${table} ${where}`)) as { id: string }[]) {
      const read = `SELECT ${column} AS envelope FROM ${table} WHERE ${key} = $1 FOR UPDATE`;
      const [row] = (await runner.query(read, [id])) as { envelope: Buffer | null }[];
      const place = placeOf(table, column, id);
      const old = row?.envelope && (await cipher.open<Value>(row.envelope, place).catch(() => undefined));
      const value = old && convert(old, id);
      if (!value) continue;
      await runner.query(`UPDATE ${table} SET ${column} = $2 WHERE ${key} = $1`, [id, await cipher.seal(value, place)]);
    }
  }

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
      for (const column of ['capture', 'draft'] as const) {
        await rewrite(runner, ['captures', column, OF_OPEN_JOBS], withoutFilters);
      }
      await rewrite(runner, ['webhooks', 'target'], (target: { url?: string; format?: string }) =>
        target.url && !target.format ? { ...target, format: 'webhook' } : undefined,
      );
      const watches = (await runner.query(SITES_OF_WATCHES)) as { id: string; definition: string }[];
      const sites = new Map(
        watches.map(({ id, definition }) => [id, (JSON.parse(definition) as { site?: string }).site]),
      );
      await rewrite(runner, ['watches', 'baseline'], (baseline: { site?: string }, id) =>
        baseline.site ? undefined : { ...baseline, site: sites.get(id) },
      );
      await sealInterviews(runner);
    }

    async down(runner: QueryRunner): Promise<void> {
      await runner.query('ALTER TABLE jobs ADD questions text');
    }
  };
}
