import type { EntityManager } from 'typeorm';

export async function hasTable(manager: EntityManager, name: string): Promise<boolean> {
  const [found] = await manager.query<{ table: unknown }[]>('SELECT to_regclass($1) AS table', [name]);
  return Boolean(found?.table);
}
