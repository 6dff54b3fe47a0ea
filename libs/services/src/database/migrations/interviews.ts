import type { MigrationInterface, QueryRunner } from 'typeorm';

// A migration has no key, so the questions that are there are encrypted when an API has started.
const CHANGES = `
  ALTER TABLE jobs ADD interview bytea;

  CREATE INDEX ON jobs (client_id, position);
  CREATE INDEX ON approvals (client_id, position);
  CREATE INDEX ON approvals (fingerprint);
`;

export class SealedInterviews implements MigrationInterface {
  readonly name = 'SealedInterviews1000000000105';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(CHANGES);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP INDEX jobs_client_id_position_idx, approvals_client_id_position_idx, approvals_fingerprint_idx;
      ALTER TABLE jobs DROP interview;
    `);
  }
}
