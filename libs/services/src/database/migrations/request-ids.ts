import type { MigrationInterface, QueryRunner } from 'typeorm';

export class RequestIds implements MigrationInterface {
  readonly name = 'RequestIds1000000000103';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE runs ADD request_id text; CREATE INDEX ON runs (request_id)');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE runs DROP request_id');
  }
}
