import type { MigrationInterface, QueryRunner } from 'typeorm';

export class LinkMakers implements MigrationInterface {
  readonly name = 'LinkMakers1000000000560';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE passes ADD maker_hash text');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE passes DROP maker_hash');
  }
}
