import { Badge } from '@mantine/core';
import type { ReactNode } from 'react';
import { Panel } from '../ui/page.js';
import { type Row, RowsTable } from '../ui/rows-table.js';

const TITLE = 'Rows found so far';

export function UncheckedRows({ rows }: { rows: Row[] }): ReactNode {
  return (
    <Panel
      title={TITLE}
      lead="They may be wrong or incomplete. The tool is published only if it passes every check."
      actions={<Badge color="yellow">Not checked yet</Badge>}
    >
      <RowsTable label={TITLE} rows={rows} />
    </Panel>
  );
}
