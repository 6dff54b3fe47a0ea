import type { EntityManager } from 'typeorm';

const QUERY = `SELECT user_id AS id FROM logins WHERE id = $1
  UNION ALL SELECT private_to FROM versions WHERE login_id = $1 LIMIT 1`;

/** Whose personal login it is, or was while a tool's version had it. */
export async function personOfLogin(manager: EntityManager, loginId?: string | null): Promise<string | null> {
  const [found] = loginId ? await manager.query<{ id: string | null }[]>(QUERY, [loginId]) : [];
  return found?.id ?? null;
}
