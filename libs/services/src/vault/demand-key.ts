import type { DataSource } from 'typeorm';
import type { Cipher } from './cipher.js';
import { SEALED_TABLES } from './sealed-columns.js';

const BINARY_COLUMNS = `
  SELECT table_name || '.' || column_name AS name FROM information_schema.columns
    WHERE table_schema = current_schema() AND data_type = 'bytea'`;

/** A migration encrypts what was stored in the clear, and that would be lost along with a wrong key. */
export async function demandKeyOfDatabase(database: DataSource, cipher: Cipher): Promise<void> {
  const present = new Set((await database.query<{ name: string }[]>(BINARY_COLUMNS)).map(({ name }) => name));
  let hasEnvelopes = false;
  for (const [table, { columns }] of Object.entries(SEALED_TABLES)) {
    for (const column of columns.filter((each) => present.has(`${table}.${each}`))) {
      const found = await database.query<{ header: Buffer }[]>(
        `SELECT DISTINCT substring(${column} FOR ${cipher.header().length}) AS header FROM ${table}
          WHERE ${column} IS NOT NULL`,
      );
      if (found.some(({ header }) => cipher.hasKeyOf(header))) return;
      hasEnvelopes ||= found.length > 0;
    }
  }
  if (!hasEnvelopes) return;
  throw new Error(
    'The database was encrypted with another TOOLDROP_VAULT_KEY, so it was not upgraded. Start with that key. ' +
      'If it is lost, run "tooldrop backup", and then "tooldrop restore FILE --replace --without-vault-key".',
  );
}
