import type { MigrationInterface, QueryRunner } from 'typeorm';

const UP = `
  ALTER TABLE droplets ADD tools_off text[] NOT NULL DEFAULT '{}';
  CREATE INDEX runs_failed_idx ON runs (id) WHERE error IS NOT NULL;
  CREATE TRIGGER announce_loss AFTER DELETE ON logins FOR EACH ROW EXECUTE FUNCTION announce('catalog');

  CREATE TABLE watch_runs (
    id uuid PRIMARY KEY,
    watch_id uuid NOT NULL REFERENCES watches ON DELETE CASCADE,
    revision integer NOT NULL,
    has_failed boolean NOT NULL,
    report bytea NOT NULL
  );
  CREATE INDEX ON watch_runs (watch_id, revision);
`;

export class Upkeep implements MigrationInterface {
  readonly name = 'Upkeep1000000000247';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(UP);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE watch_runs;
      DROP TRIGGER announce_loss ON logins;
      DROP INDEX runs_failed_idx;
      ALTER TABLE droplets DROP tools_off;
    `);
  }
}
