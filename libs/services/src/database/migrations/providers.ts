import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Providers implements MigrationInterface {
  readonly name = 'Providers1000000000310';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE logins ADD provider text, ADD kept_alive_at timestamptz;
      UPDATE logins SET provider = substring(url FROM '^https?://[^/]+')
        WHERE credentials IS NOT NULL AND signed_in_at IS NOT NULL;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE logins DROP provider, DROP kept_alive_at');
  }
}
