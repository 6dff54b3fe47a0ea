import type { MigrationInterface, QueryRunner } from 'typeorm';

const OPERATOR = `'00000000-0000-4000-8000-000000000001'`;
const OWNED = ['clients', 'passes', 'standing_approvals', 'approvals', 'jobs', 'runs', 'watches'];
const MAY_BE_PRIVATE = ['approvals', 'jobs', 'runs', 'watches'];

/** All that there is becomes the operator's, by a default, so that no large table is written again. */
const CHANGES = `
  CREATE TABLE users (
    id uuid PRIMARY KEY,
    name text NOT NULL,
    email text UNIQUE,
    roles text[] NOT NULL,
    key_hash text UNIQUE,
    droplets text[],
    tools text[],
    logins uuid[] NOT NULL DEFAULT '{}',
    is_paused boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT now(),
    removed_at timestamptz
  );
  INSERT INTO users (id, name, roles) VALUES (${OPERATOR}, 'Operator', '{admin}');
  CREATE TRIGGER announce AFTER INSERT OR UPDATE OR DELETE ON users EXECUTE FUNCTION announce('access');

  ${OWNED.map((table) => `ALTER TABLE ${table} ADD user_id uuid NOT NULL DEFAULT ${OPERATOR};`).join('\n')}
  ${MAY_BE_PRIVATE.map((table) => `ALTER TABLE ${table} ADD is_private boolean NOT NULL DEFAULT false;`).join('\n')}
  CREATE INDEX ON approvals (user_id, position);
  CREATE INDEX ON jobs (user_id, position);
  CREATE INDEX ON runs (user_id, id);

  ALTER TABLE clients ADD tools text[];
  ALTER TABLE approvals ADD decided_by uuid;
  UPDATE approvals SET decided_by = ${OPERATOR} WHERE decided_at IS NOT NULL AND standing_approval_id IS NULL;
  ALTER TABLE audit_log ADD user_id uuid;
  UPDATE audit_log SET user_id = ${OPERATOR} WHERE actor <> 'tooldrop';
  CREATE INDEX ON audit_log (user_id, id);

  ALTER TABLE logins ADD user_id uuid;
  CREATE TRIGGER announce_owner AFTER INSERT OR DELETE OR UPDATE OF url ON logins FOR EACH ROW
    EXECUTE FUNCTION announce('access');
  ALTER TABLE versions ADD private_to uuid;

  ALTER TABLE droplets ADD acts_as text NOT NULL DEFAULT 'tool', ADD approver text NOT NULL DEFAULT 'caller';
  CREATE TABLE own_switches (
    user_id uuid,
    droplet_id text REFERENCES droplets ON DELETE CASCADE,
    enabled boolean NOT NULL,
    PRIMARY KEY (user_id, droplet_id)
  );
  CREATE TRIGGER announce AFTER INSERT OR UPDATE OR DELETE ON own_switches FOR EACH ROW
    EXECUTE FUNCTION announce('catalog');
`;

export class People implements MigrationInterface {
  readonly name = 'People1000000000360';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(CHANGES);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE users, own_switches;
      DROP TRIGGER announce_owner ON logins;
      ${[...OWNED, 'audit_log', 'logins'].map((table) => `ALTER TABLE ${table} DROP user_id;`).join('\n')}
      ${MAY_BE_PRIVATE.map((table) => `ALTER TABLE ${table} DROP is_private;`).join('\n')}
      ALTER TABLE clients DROP tools;
      ALTER TABLE approvals DROP decided_by;
      ALTER TABLE versions DROP private_to;
      ALTER TABLE droplets DROP acts_as, DROP approver;
    `);
  }
}
