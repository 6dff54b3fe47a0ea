import type { MigrationInterface, QueryRunner } from 'typeorm';

// A database that is in use may have workflows waiting on the queues without an id, so it stays with those.
const CHANGES = `
  CREATE TABLE installation (id text PRIMARY KEY, has_own_queues boolean NOT NULL);
  INSERT INTO installation VALUES (
    left(replace(gen_random_uuid()::text, '-', ''), 12),
    NOT EXISTS (SELECT FROM jobs) AND NOT EXISTS (SELECT FROM tools) AND NOT EXISTS (SELECT FROM webhooks)
  );
`;

export class InstallationId implements MigrationInterface {
  readonly name = 'InstallationId1000000000165';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(CHANGES);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE installation');
  }
}
