import { Button, NativeSelect } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Approval, ApprovalsQuery } from '#client';
import { useMe } from '../api/me.js';
import { useList } from '../api/queries.js';
import { api } from '../api/session.js';
import { useTools } from '../api/shared.js';
import { AppFilter } from '../apps/app-filter.js';
import { ToolLink, useToolLabel } from '../ui/tool-link.js';
import { DataTable } from '../ui/data-table.js';
import { Dialog } from '../ui/dialogs.js';
import { Listed } from '../ui/listed.js';
import { Panel } from '../ui/page.js';
import { Status, statusLabel } from '../ui/status.js';
import { Hint, When } from '../ui/text.js';
import { ApprovalDetails, useAskers } from './approval-card.js';

const OUTCOMES = [
  { value: 'decided', label: 'Any outcome' },
  ...['succeeded', 'failed', 'unknown', 'denied', 'expired'].map((value) => ({ value, label: statusLabel(value) })),
];

export function Decided(): ReactNode {
  const toolLabel = useToolLabel();
  const [callerOf, { isAlone }] = [useAskers(), useMe()];
  const [filter, setFilter] = useState<ApprovalsQuery>({ status: 'decided' });
  const narrow = (changes: ApprovalsQuery): void => setFilter({ ...filter, ...changes });
  const decided = useList(['approvals', filter], (cursor) => api.approvals.list({ ...filter, limit: 20, cursor }));
  const tools = (useTools().data ?? []).filter(({ needsApproval }) => needsApproval);
  const [openedId, setOpenedId] = useState<string>();
  const opened = decided.data?.find(({ id }) => id === openedId);
  const isFiltered = filter.status !== 'decided' || filter.tool || filter.client;
  return (
    <Panel
      title="Decided"
      actions={
        <>
          <NativeSelect
            aria-label="Outcome"
            size="xs"
            data={OUTCOMES}
            value={filter.status}
            onChange={({ target }) => narrow({ status: target.value as ApprovalsQuery['status'] })}
          />
          <NativeSelect
            aria-label="Tool"
            size="xs"
            maw={160}
            data={[
              { value: '', label: 'Any tool' },
              ...tools.map(({ name }) => ({ value: name, label: toolLabel(name) })),
            ]}
            value={filter.tool ?? ''}
            onChange={({ target }) => narrow({ tool: target.value || undefined })}
          />
          <AppFilter size="xs" value={filter.client} onChange={(client) => narrow({ client })} />
        </>
      }
    >
      <Listed list={decided} empty={<Hint>{isFiltered ? 'No call matches.' : 'No call has been decided yet.'}</Hint>}>
        {(items) => (
          <DataTable
            label="Decided approvals"
            items={items}
            columns={[
              { title: 'Tool', kind: 'tight', cell: ({ tool }) => <ToolLink name={tool} isQuiet /> },
              { title: 'Outcome', cell: ({ status }) => <Status of={status} /> },
              { title: 'Asked by', cell: callerOf },
              ...(isAlone ? [] : [{ title: 'Decided by', cell: ({ decidedBy }: Approval) => decidedBy?.name ?? '–' }]),
              { title: 'When', kind: 'tight', cell: ({ createdAt }) => <When time={createdAt} /> },
              {
                title: 'Details',
                kind: 'actions',
                cell: ({ id }) => (
                  <Button variant="subtle" size="compact-sm" onClick={() => setOpenedId(id)}>
                    Details
                  </Button>
                ),
              },
            ]}
          />
        )}
      </Listed>
      {opened && (
        <Dialog title={toolLabel(opened.tool)} size="lg" onClose={() => setOpenedId(undefined)}>
          <ApprovalDetails approval={opened} />
        </Dialog>
      )}
    </Panel>
  );
}
