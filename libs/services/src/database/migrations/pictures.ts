import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Pictures implements MigrationInterface {
  readonly name = 'Pictures1000000000261';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE captures ADD picture bytea');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE captures DROP picture');
  }
}
