import type { ReactNode } from 'react';
import type { Column } from './data-table.js';
import { asText } from '../format.js';
import { fieldsOf, PagedTable, type Row, valueIn } from './rows-table.js';
import { Status } from './status.js';

/** A row that is new has no `before`, and one that is gone has no `after`. */
interface Change {
  before?: Row;
  after?: Row;
}

export function ChangesTable({ label, changes }: { label: string; changes: Change[] }): ReactNode {
  const columns: Column<Change>[] = [
    { title: 'Change', cell: ({ before, after }) => <Status of={!before ? 'added' : after ? 'changed' : 'removed'} /> },
    ...fieldsOf(changes.map(({ before, after }) => after ?? before!)).map((field) => ({
      title: field,
      cell: ({ before, after }: Change) => (
        <div className="cell change">
          <ChangedValue before={valueIn(before ?? after!, field)} after={valueIn(after ?? before!, field)} />
        </div>
      ),
    })),
  ];
  return <PagedTable label={label} items={changes} columns={columns} />;
}

export function ChangedValue({ before, after }: { before: unknown; after: unknown }): ReactNode {
  const [then, now] = [asText(before), asText(after)];
  if (then === now) return now;
  return (
    <>
      <del>{then || '–'}</del> <ins>{now || '–'}</ins>
    </>
  );
}
