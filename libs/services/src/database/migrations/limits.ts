import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Limits implements MigrationInterface {
  readonly name = 'Limits1000000000102';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE sites ADD limits text;
      ALTER TABLE tools ADD cache_seconds integer NOT NULL DEFAULT 0;
      ALTER TABLE clients ADD requests_per_minute integer;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE sites DROP limits;
      ALTER TABLE tools DROP cache_seconds;
      ALTER TABLE clients DROP requests_per_minute;
    `);
  }
}
