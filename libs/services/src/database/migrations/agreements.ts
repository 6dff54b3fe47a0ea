import type { MigrationInterface, QueryRunner } from 'typeorm';

export class FolderAgreements implements MigrationInterface {
  readonly name = 'FolderAgreements1000000000480';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query('CREATE TABLE agreements (path text PRIMARY KEY, contents bytea NOT NULL)');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE agreements');
  }
}
