import type { MigrationInterface, QueryRunner } from 'typeorm';
import type { Cipher } from '../../vault/cipher.js';
import { type ColumnOf, placeOf, SEALED_TABLES, type SealedTable } from '../../vault/sealed-columns.js';

const BATCH_SIZE = 200;

type Cell = string | Buffer | null;
type Place = { [Table in SealedTable]: [table: Table, column: ColumnOf<Table>] }[SealedTable];

/** How a value was written as text. */
interface Form {
  read(text: string): unknown;
  write(value: never): string;
}

const TEXT: Form = { read: (text) => text, write: (text: string) => text };
const JSON_TEXT: Form = { read: (text): unknown => JSON.parse(text), write: (value) => JSON.stringify(value) };
const JSON_LINES: Form = {
  read: (text) =>
    text
      .split('\n')
      .slice(0, -1)
      .map((line): unknown => JSON.parse(line)),
  write: (lines: unknown[]) => lines.map((line) => `${JSON.stringify(line)}\n`).join(''),
};

/** These become envelopes whole. */
const COLUMNS: [Place, Form][] = [
  [['jobs', 'change'], JSON_TEXT],
  [['jobs', 'log'], JSON_LINES],
  [['jobs', 'report'], JSON_TEXT],
  [['jobs', 'error'], JSON_TEXT],
  [['logins', 'problem'], JSON_TEXT],
  [['runs', 'error'], JSON_TEXT],
  [['tools', 'problem'], JSON_TEXT],
  [['versions', 'note'], TEXT],
];

type Definition = Record<string, unknown> & { summary: string };

/** How a definition was parted when this was written. The vault's own way may move on; a migration must not. */
function split(whole: Definition): { clear: object; quoting: object } {
  const { examples, checks, summary, inputSchema, recipe, fallback } = whole;
  const copy = (value: unknown, replace: (key: string, member: unknown) => unknown): unknown =>
    value && JSON.parse(JSON.stringify(value, replace));
  const withoutChoices = (key: string, member: unknown): unknown =>
    key === 'choices' && typeof member === 'object' && Object.values(member ?? {}).every((id) => typeof id === 'string')
      ? {}
      : member;
  const withoutHints = (key: string, member: unknown): unknown =>
    (key === 'examples' && Array.isArray(member)) || (key === 'description' && typeof member === 'string')
      ? undefined
      : member;
  const clear = {
    ...whole,
    examples: [],
    checks: undefined,
    summary: summary.split(' Takes ')[0],
    inputSchema: copy(inputSchema, withoutHints),
    recipe: copy(recipe, withoutChoices),
    fallback: copy(fallback, withoutChoices),
  };
  return { clear, quoting: { examples, checks, summary, inputSchema, recipe, fallback } };
}

/** Encrypts what can quote a site's rows. It needs the vault's key, and TypeORM makes a migration from its class alone. */
export function sealedRecords(cipher: Cipher): new () => MigrationInterface {
  const seal = ([table, column]: Place, id: string, value: unknown): Promise<Buffer> =>
    cipher.seal(value, placeOf(table, column, id));
  const open = <Value>([table, column]: Place, id: string, envelope: Buffer): Promise<Value> =>
    cipher.open<Value>(envelope, placeOf(table, column, id));

  return class SealedRecords implements MigrationInterface {
    readonly name = 'SealedRecords1000000000150';

    async up(runner: QueryRunner): Promise<void> {
      await runner.query(`
        ALTER TABLE versions ADD examples bytea;
        ALTER TABLE approvals ADD detail bytea;
        ALTER TABLE jobs ALTER log DROP DEFAULT, ALTER log DROP NOT NULL`);
      await update<[string]>(
        runner,
        'versions',
        ['definition'],
        { definition: 'text', examples: 'bytea' },
        async (id, text) => {
          const { clear, quoting } = split(JSON.parse(text) as Definition);
          return [JSON.stringify(clear), await seal(['versions', 'examples'], id, quoting)];
        },
      );
      await update<[string]>(runner, 'approvals', ['error'], { error: 'text', detail: 'bytea' }, async (id, text) => {
        const { code, detail = '' } = JSON.parse(text) as { code: string; detail?: string };
        return [JSON.stringify({ code }), await seal(['approvals', 'detail'], id, detail)];
      });
      // As `retype` does, this leaves no dead row with the clear text in the table's files.
      await runner.query(`ALTER TABLE approvals ALTER error TYPE text USING error || ''`);
      for (const [place, form] of COLUMNS) {
        await retype<string>(runner, place, 'bytea', (id, text) => seal(place, id, form.read(text)));
      }
    }

    async down(runner: QueryRunner): Promise<void> {
      for (const [place, form] of COLUMNS) {
        await retype<Buffer>(runner, place, 'text', async (id, cell) => form.write(await open<never>(place, id, cell)));
      }
      await update<[Buffer, string]>(
        runner,
        'versions',
        ['examples', 'definition'],
        { definition: 'text' },
        async (id, cell, text) => [
          JSON.stringify({
            ...(JSON.parse(text) as object),
            ...(await open<object>(['versions', 'examples'], id, cell)),
          }),
        ],
      );
      await update<[Buffer, string]>(
        runner,
        'approvals',
        ['detail', 'error'],
        { error: 'text' },
        async (id, cell, text) => [
          JSON.stringify({ ...(JSON.parse(text) as object), detail: await open(['approvals', 'detail'], id, cell) }),
        ],
      );
      await runner.query(`
        ALTER TABLE versions DROP examples;
        ALTER TABLE approvals DROP detail;
        UPDATE jobs SET log = '' WHERE log IS NULL;
        ALTER TABLE jobs ALTER log SET DEFAULT '', ALTER log SET NOT NULL`);
    }
  };
}

/** Changing a type writes the table's files anew, so the old values do not stay behind in them. */
async function retype<From extends Cell>(
  runner: QueryRunner,
  [table, column]: Place,
  type: 'text' | 'bytea',
  convert: (id: string, cell: From) => Promise<Cell>,
): Promise<void> {
  await runner.query(`ALTER TABLE ${table} ADD converted ${type}`);
  await update<[From]>(runner, table, [column], { converted: type }, async (id, cell) => [await convert(id, cell)]);
  await runner.query(`
    ALTER TABLE ${table} ALTER ${column} TYPE ${type} USING converted, ALTER converted TYPE ${type} USING NULL;
    ALTER TABLE ${table} DROP converted`);
}

/** Sets the columns `to`, given with their types, in each row where the first of `from` has a value. */
async function update<Cells extends Cell[]>(
  runner: QueryRunner,
  table: SealedTable,
  from: string[],
  to: Record<string, string>,
  convert: (id: string, ...cells: Cells) => Promise<Cell[]>,
): Promise<void> {
  const [{ key }, names] = [SEALED_TABLES[table], Object.keys(to)];
  const ids = `$1::${table === 'runs' ? 'bigint' : table === 'tools' ? 'text' : 'uuid'}[]`;
  const lists = Object.values(to).map((type, at) => `$${at + 2}::${type}[]`);
  const statement = `UPDATE ${table} SET ${names.map((name) => `${name} = fresh.${name}`).join()}
    FROM unnest(${ids}, ${lists.join()}) AS fresh(id, ${names.join()}) WHERE ${table}.${key} = fresh.id`;
  await runner.query(
    `DECLARE pending CURSOR FOR SELECT ${key} AS id, ${from.join()} FROM ${table} WHERE ${from[0]} IS NOT NULL`,
  );
  for (;;) {
    const rows = (await runner.query(`FETCH ${BATCH_SIZE} FROM pending`)) as Record<string, string>[];
    if (rows.length === 0) break;
    const converted = await Promise.all(
      rows.map((row) => convert(row.id!, ...(from.map((name) => row[name]) as Cells))),
    );
    await runner.query(statement, [
      rows.map(({ id }) => id),
      ...names.map((_, at) => converted.map((cells) => cells[at])),
    ]);
  }
  await runner.query('CLOSE pending');
}
