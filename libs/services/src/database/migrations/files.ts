import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Files implements MigrationInterface {
  readonly name = 'Files1000000000400';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE files (
        id uuid PRIMARY KEY,
        user_id uuid NOT NULL,
        client_id uuid,
        is_private boolean NOT NULL,
        size bigint NOT NULL DEFAULT 0,
        facts bytea,
        expires_at timestamptz NOT NULL);
      CREATE INDEX ON files (user_id);
      CREATE TABLE file_pieces (
        file_id uuid REFERENCES files ON DELETE CASCADE,
        position integer,
        bytes bytea NOT NULL,
        PRIMARY KEY (file_id, position));
      ALTER TABLE file_pieces ALTER bytes SET STORAGE EXTERNAL`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE file_pieces, files');
  }
}
