import type { MigrationInterface, QueryRunner } from 'typeorm';

export class UncheckedRows implements MigrationInterface {
  readonly name = 'UncheckedRows1000000000600';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE jobs ADD unchecked_rows bytea');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE jobs DROP unchecked_rows');
  }
}
