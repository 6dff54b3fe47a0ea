import { Table, VisuallyHidden } from '@mantine/core';
import type { ReactNode } from 'react';

export interface Column<T> {
  title: string;
  /** Stands before the title. */
  badge?: ReactNode;
  cell: (item: T) => ReactNode;
  kind?: 'number' | 'tight' | 'wide' | 'actions';
}

interface Props<T> {
  label: string;
  items: T[];
  columns: Column<T>[];
  /** On a phone it scrolls sideways. Otherwise each row wraps there, under its first cell and its actions. */
  keepsColumns?: boolean;
}

export function DataTable<T extends object>({ label, items, columns, keepsColumns }: Props<T>): ReactNode {
  return (
    <div className={keepsColumns ? 'scroller' : 'scroller wraps'} tabIndex={0} role="group" aria-label={label}>
      <Table aria-label={label}>
        <Table.Thead>
          <Table.Tr>
            {columns.map(({ title, badge, kind }, at) => (
              <Table.Th key={at} scope="col" className={kind}>
                {badge}
                {kind === 'actions' ? <VisuallyHidden>{title}</VisuallyHidden> : title}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {items.map((item, index) => (
            <Table.Tr key={'id' in item ? String(item.id) : index}>
              {columns.map(({ title, cell, kind }, at) => {
                const content = cell(item);
                const speaksForItself =
                  kind === 'wide' || kind === 'actions' || (at === 0 && typeof content !== 'number');
                return (
                  <Table.Td
                    key={at}
                    className={kind}
                    data-title={speaksForItself ? undefined : title}
                    data-blank={content === '–' || undefined}
                  >
                    {content}
                  </Table.Td>
                );
              })}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </div>
  );
}
