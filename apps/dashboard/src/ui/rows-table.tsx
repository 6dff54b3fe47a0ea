import { Group, Pagination } from '@mantine/core';
import { type ReactNode, useEffect, useEffectEvent, useMemo, useState } from 'react';
import { type Column, DataTable } from './data-table.js';
import { asText } from '../format.js';

export type Row = Record<string, unknown>;

const PAGE_SIZE = 25;

export function fieldsOf(rows: Row[]): string[] {
  return [...new Set(rows.flatMap((row) => Object.keys(row)))];
}

/** A site may name a field `constructor`. */
export function valueIn(row: Row, field: string): unknown {
  return Object.hasOwn(row, field) ? row[field] : undefined;
}

/** Rows from a site. Every value is shown as text, an address too. The `marked` fields come first. */
export function RowsTable({ label, rows, marked }: { label: string; rows: Row[]; marked?: string[] }): ReactNode {
  const columns = useMemo(
    () =>
      [...new Set([...(marked ?? []), ...fieldsOf(rows)])].map((field): Column<{ row: Row }> => ({
        title: field,
        kind: rows.every((row) => typeof (valueIn(row, field) ?? 0) === 'number') ? 'number' : undefined,
        cell: ({ row }) => {
          const text = asText(valueIn(row, field));
          return <div className="cell">{marked?.includes(field) ? <mark>{text}</mark> : text}</div>;
        },
      })),
    [rows, marked],
  );
  return <PagedTable label={label} items={rows.map((row) => ({ row }))} columns={columns} />;
}

interface PagedProps<T> {
  label: string;
  items: T[];
  columns: Column<T>[];
  /** Whenever it changes, the page with the item at this index is shown. */
  turnsTo?: number;
  /** Hears the index of the first item that is shown. */
  onTurn?: (first: number) => void;
}

export function PagedTable<T extends object>({ turnsTo, onTurn, ...props }: PagedProps<T>): ReactNode {
  const [chosen, setChosen] = useState(1);
  const pages = Math.ceil(props.items.length / PAGE_SIZE);
  const page = Math.min(chosen, pages);
  const tellTurn = useEffectEvent((first: number) => onTurn?.(first));
  useEffect(() => tellTurn(Math.max(0, page - 1) * PAGE_SIZE), [page]);
  useEffect(() => {
    if (turnsTo !== undefined) setChosen(Math.floor(turnsTo / PAGE_SIZE) + 1);
  }, [turnsTo]);
  return (
    <>
      <DataTable {...props} keepsColumns items={props.items.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE)} />
      {pages > 1 && (
        <Group justify="center" data-repeats>
          <Pagination
            size="sm"
            total={pages}
            value={page}
            onChange={setChosen}
            getControlProps={(control) => ({ 'aria-label': `Go to the ${control} page` })}
          />
        </Group>
      )}
    </>
  );
}
