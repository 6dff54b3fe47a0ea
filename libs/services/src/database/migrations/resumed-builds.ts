import type { MigrationInterface, QueryRunner } from 'typeorm';

export class ResumedBuilds implements MigrationInterface {
  readonly name = 'ResumedBuilds1000000000204';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE jobs ADD resumes uuid; ALTER TABLE captures ADD terms bytea');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE jobs DROP resumes; ALTER TABLE captures DROP terms');
  }
}
