import type { MigrationInterface, QueryRunner } from 'typeorm';

const CHANGES = `
  ALTER TABLE users
    ADD identity text UNIQUE,
    ADD has_group_roles boolean NOT NULL DEFAULT false,
    ADD is_email_reassigned boolean NOT NULL DEFAULT false;

  CREATE TABLE oauth_registrations (
    id uuid PRIMARY KEY,
    name text NOT NULL,
    redirect_uris text[] NOT NULL,
    was_approved boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT now()
  );
  CREATE TABLE oauth_requests (
    id uuid PRIMARY KEY,
    oauth_client_id text NOT NULL,
    name text NOT NULL,
    grants text[] NOT NULL,
    origin text NOT NULL,
    redirect_uri text NOT NULL,
    code_challenge text NOT NULL,
    state text,
    expires_at timestamptz NOT NULL
  );
  CREATE TABLE oauth_apps (
    client_id uuid PRIMARY KEY REFERENCES clients ON DELETE CASCADE,
    oauth_client_id text NOT NULL
  );
  CREATE TABLE oauth_tokens (
    token_hash text PRIMARY KEY,
    kind text NOT NULL,
    client_id uuid NOT NULL REFERENCES oauth_apps ON DELETE CASCADE,
    origin text NOT NULL,
    redirect_uri text,
    code_challenge text,
    expires_at timestamptz NOT NULL,
    spent_at timestamptz
  );
  CREATE INDEX oauth_tokens_client_id_idx ON oauth_tokens (client_id);
  CREATE TRIGGER announce AFTER INSERT OR DELETE ON oauth_tokens FOR EACH ROW EXECUTE FUNCTION announce('access');
`;

export class OAuth implements MigrationInterface {
  readonly name = 'OAuth1000000000420';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(CHANGES);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE oauth_tokens, oauth_apps, oauth_requests, oauth_registrations;
      DELETE FROM passes WHERE kind = 'invitation';
      ALTER TABLE users DROP identity, DROP has_group_roles, DROP is_email_reassigned;
    `);
  }
}
