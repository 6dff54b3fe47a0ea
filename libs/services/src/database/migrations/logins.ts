import type { MigrationInterface, QueryRunner } from 'typeorm';

const TABLES = `
  CREATE TABLE logins (
    id uuid PRIMARY KEY,
    name text,
    url text NOT NULL,
    credentials bytea,
    session bytea,
    revision integer NOT NULL DEFAULT 1,
    status text NOT NULL,
    problem text,
    asking_job_id uuid,
    build_job_id uuid REFERENCES jobs ON DELETE CASCADE,
    signed_in_at timestamptz,
    created_at timestamptz NOT NULL DEFAULT now()
  );

  ALTER TABLE versions ADD login_id uuid;
  ALTER TABLE clients ADD logins uuid[] NOT NULL DEFAULT '{}';
  ALTER TABLE jobs
    ADD kind text NOT NULL DEFAULT 'build',
    ADD login_id uuid,
    ADD question text,
    ADD answer bytea,
    ALTER tool_name DROP NOT NULL;
`;

// A job can end in many ways, and none of them may leave a login or an answer behind.
const TRIGGERS = `
  CREATE FUNCTION announce_login() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN PERFORM pg_notify('logins', OLD.id::text); RETURN NULL; END $$;
  CREATE TRIGGER announce AFTER UPDATE OR DELETE ON logins FOR EACH ROW EXECUTE FUNCTION announce_login();

  CREATE FUNCTION clear_after_job() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
      IF NEW.status = 'succeeded' THEN UPDATE logins SET build_job_id = NULL WHERE build_job_id = NEW.id;
      ELSE DELETE FROM logins WHERE build_job_id = NEW.id;
      END IF;
      NEW.question = NULL;
      NEW.answer = NULL;
      RETURN NEW;
    END $$;
  CREATE TRIGGER clear BEFORE UPDATE OF status ON jobs FOR EACH ROW
    WHEN (NEW.status IN ('succeeded', 'failed', 'cancelled')) EXECUTE FUNCTION clear_after_job();
`;

export class Logins implements MigrationInterface {
  readonly name = 'Logins1000000000002';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(TABLES);
    await runner.query(TRIGGERS);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP FUNCTION announce_login, clear_after_job CASCADE;
      DROP TABLE logins;
      DELETE FROM jobs WHERE kind <> 'build';
      ALTER TABLE versions DROP login_id;
      ALTER TABLE clients DROP logins;
      ALTER TABLE jobs DROP kind, DROP login_id, DROP question, DROP answer, ALTER tool_name SET NOT NULL;
    `);
  }
}
