import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Messages implements MigrationInterface {
  readonly name = 'Messages1000000000460';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE webhooks ADD user_id uuid, ADD problem text;
      ALTER TABLE watches ADD feed_hash text UNIQUE`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DELETE FROM webhooks WHERE user_id IS NOT NULL;
      ALTER TABLE webhooks DROP user_id, DROP problem;
      ALTER TABLE watches DROP feed_hash`);
  }
}
