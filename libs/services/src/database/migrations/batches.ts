import type { MigrationInterface, QueryRunner } from 'typeorm';

const ROW = `id text PRIMARY KEY, job_id uuid NOT NULL REFERENCES batches ON DELETE CASCADE, position integer NOT NULL,
  UNIQUE (job_id, position)`;

export class Batches implements MigrationInterface {
  readonly name = 'Batches1000000000380';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE jobs ADD progress text;
      CREATE TABLE batches (
        job_id uuid PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,
        settings bytea NOT NULL,
        size integer NOT NULL DEFAULT 0);
      CREATE TABLE batch_inputs (${ROW}, inputs bytea NOT NULL);
      CREATE TABLE batch_results (${ROW}, code text, size integer NOT NULL, outcome bytea NOT NULL)`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE batch_results, batch_inputs, batches;
      DELETE FROM jobs WHERE kind = 'batch';
      ALTER TABLE jobs DROP progress`);
  }
}
