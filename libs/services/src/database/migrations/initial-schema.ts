import type { MigrationInterface, QueryRunner } from 'typeorm';

const TABLES = `
  CREATE TABLE sites (
    id uuid PRIMARY KEY,
    origin text NOT NULL UNIQUE,
    is_allowed boolean NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
  );

  CREATE TABLE droplets (
    id text PRIMARY KEY,
    enabled boolean NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
  );

  CREATE TABLE tools (
    name text PRIMARY KEY,
    droplet_id text NOT NULL REFERENCES droplets,
    version integer NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
  );

  CREATE TABLE versions (
    id uuid PRIMARY KEY,
    tool_name text NOT NULL REFERENCES tools ON DELETE CASCADE,
    number integer NOT NULL,
    definition text NOT NULL,
    reason text NOT NULL,
    job_id uuid UNIQUE,
    created_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (tool_name, number)
  );

  CREATE TABLE jobs (
    id uuid PRIMARY KEY,
    position bigserial,
    status text NOT NULL,
    stage text NOT NULL,
    client_id uuid,
    tool_name text NOT NULL,
    may_replace boolean NOT NULL,
    version integer,
    log text NOT NULL DEFAULT '',
    report text,
    error text,
    created_at timestamptz NOT NULL DEFAULT now(),
    ended_at timestamptz
  );
  CREATE INDEX ON jobs (status);
  CREATE INDEX ON jobs (position);

  CREATE TABLE captures (
    job_id uuid PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,
    request bytea NOT NULL,
    capture bytea,
    draft bytea,
    evidence bytea,
    validated bytea
  );

  CREATE TABLE runs (
    id bigserial PRIMARY KEY,
    tool_name text NOT NULL,
    version integer NOT NULL,
    client_id uuid,
    via text NOT NULL,
    strategy text,
    row_count integer,
    error text,
    duration_ms double precision NOT NULL,
    started_at timestamptz NOT NULL
  );
  CREATE INDEX ON runs (tool_name, id);
  CREATE INDEX ON runs (started_at);

  CREATE TABLE clients (
    id uuid PRIMARY KEY,
    name text NOT NULL,
    key_hash text NOT NULL UNIQUE,
    grants text[] NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
  );

  CREATE TABLE settings (
    name text PRIMARY KEY,
    value text NOT NULL
  );
`;

// Triggers announce changes, so no writer can forget to, and an announcement commits with its change.
const ANNOUNCEMENTS = `
  CREATE FUNCTION announce() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN PERFORM pg_notify(TG_ARGV[0], ''); RETURN NULL; END $$;
  CREATE FUNCTION announce_job() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN PERFORM pg_notify('jobs', NEW.id::text); RETURN NULL; END $$;

  CREATE TRIGGER announce AFTER INSERT OR UPDATE OR DELETE ON sites EXECUTE FUNCTION announce('catalog');
  CREATE TRIGGER announce AFTER INSERT OR UPDATE OR DELETE ON droplets EXECUTE FUNCTION announce('catalog');
  CREATE TRIGGER announce AFTER INSERT OR UPDATE OR DELETE ON tools EXECUTE FUNCTION announce('catalog');
  CREATE TRIGGER announce AFTER INSERT OR UPDATE OR DELETE ON clients EXECUTE FUNCTION announce('access');
  CREATE TRIGGER announce AFTER INSERT OR UPDATE OR DELETE ON settings EXECUTE FUNCTION announce('access');
  CREATE TRIGGER announce AFTER UPDATE OF status ON jobs FOR EACH ROW EXECUTE FUNCTION announce_job();
`;

export class InitialSchema implements MigrationInterface {
  /** TypeORM orders migrations by the 13 digits that end their names. */
  readonly name = 'InitialSchema1000000000001';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(TABLES);
    await runner.query(ANNOUNCEMENTS);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE settings, clients, runs, captures, jobs, versions, tools, droplets, sites');
    await runner.query('DROP FUNCTION announce, announce_job');
  }
}
