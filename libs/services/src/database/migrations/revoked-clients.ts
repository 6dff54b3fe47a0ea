import type { MigrationInterface, QueryRunner } from 'typeorm';

export class RevokedClients implements MigrationInterface {
  readonly name = 'RevokedClients1000000000210';

  /** Until now only the audit log knew a revoked app's name. */
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`CREATE TABLE revoked_clients (
      id uuid PRIMARY KEY, name text NOT NULL, revoked_at timestamptz NOT NULL DEFAULT now())`);
    const entries = (await runner.query(
      `SELECT client_id, data, created_at FROM audit_log WHERE type = 'client.revoked' AND client_id IS NOT NULL`,
    )) as { client_id: string; data: string; created_at: Date }[];
    for (const { client_id: id, data, created_at: revokedAt } of entries) {
      const { name } = JSON.parse(data) as { name: string };
      await runner.query('INSERT INTO revoked_clients VALUES ($1, $2, $3) ON CONFLICT DO NOTHING', [
        id,
        name,
        revokedAt,
      ]);
    }
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE revoked_clients');
  }
}
