import type { MigrationInterface, QueryRunner } from 'typeorm';

// With another id, the schedules of one that had no queues of its own no longer fit, and are written anew.
const UP = `
  ALTER TABLE installation ADD origin text NOT NULL DEFAULT 'new';
  UPDATE installation SET origin = 'shared', id = left(replace(gen_random_uuid()::text, '-', ''), 12)
    WHERE NOT has_own_queues;
  ALTER TABLE installation DROP has_own_queues;
`;

export class OwnQueues implements MigrationInterface {
  readonly name = 'OwnQueues1000000000240';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(UP);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE installation DROP origin, ADD has_own_queues boolean NOT NULL DEFAULT true');
  }
}
