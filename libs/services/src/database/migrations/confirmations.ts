import type { MigrationInterface, QueryRunner } from 'typeorm';

const COLUMNS = `
  ALTER TABLE droplets ADD agreed text, ADD is_uninstalled boolean NOT NULL DEFAULT false;
  ALTER TABLE clients ADD is_paused boolean NOT NULL DEFAULT false;
  ALTER TABLE logins ADD is_paused boolean NOT NULL DEFAULT false;
`;

// Until now only the audit log knew that a droplet was off because it had been uninstalled.
const UNINSTALLED = `
  UPDATE droplets SET is_uninstalled = true WHERE NOT enabled AND 'droplet.uninstalled' = (
    SELECT type FROM audit_log WHERE type LIKE 'droplet.%' AND strpos(data, '"droplet":"' || droplets.id || '"') > 0
    ORDER BY audit_log.id DESC LIMIT 1)`;

export class Confirmations implements MigrationInterface {
  readonly name = 'Confirmations1000000000151';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(COLUMNS);
    await runner.query(UNINSTALLED);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE droplets DROP agreed, DROP is_uninstalled;
      ALTER TABLE clients DROP is_paused;
      ALTER TABLE logins DROP is_paused;
    `);
  }
}
