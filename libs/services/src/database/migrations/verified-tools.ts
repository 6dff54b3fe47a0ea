import type { MigrationInterface, QueryRunner } from 'typeorm';

/** A tool that was imported counts as verified if that version has answered a call with rows. */
const UP = `
  ALTER TABLE tools ADD is_verified boolean NOT NULL DEFAULT true;
  UPDATE tools SET is_verified = false FROM versions
    WHERE versions.tool_name = tools.name AND versions.number = tools.version AND reason = 'import' AND job_id IS NULL
      AND NOT EXISTS (
        SELECT FROM runs
          WHERE runs.tool_name = tools.name AND runs.version = tools.version AND error IS NULL AND row_count > 0
      );
`;

export class VerifiedTools implements MigrationInterface {
  readonly name = 'VerifiedTools1000000000171';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(UP);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE tools DROP is_verified');
  }
}
