import { Button } from '@mantine/core';
import { ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAction, useList } from '../api/queries.js';
import { api } from '../api/session.js';
import { useCallerNames, useWaiting } from '../api/shared.js';
import { AppRequests } from '../apps/app-requests.js';
import { ToolLink } from '../ui/tool-link.js';
import { DataTable } from '../ui/data-table.js';
import { HeldAfterShift } from '../ui/double-clicks.js';
import { For } from '../ui/for-role.js';
import { Listed } from '../ui/listed.js';
import { Page, Panel } from '../ui/page.js';
import { Empty } from '../ui/states.js';
import { Status } from '../ui/status.js';
import { When } from '../ui/text.js';
import { ApprovalCard } from './approval-card.js';
import { Decided } from './decided.js';

export function ApprovalsPage(): ReactNode {
  const { approvals, requests } = useWaiting();
  const empty = !requests.data?.length && (
    <Panel>
      <Empty icon={ShieldCheck} title="Nothing is waiting">
        When a call would change a site or destroy something, it waits here with a preview of what it will send.
      </Empty>
    </Panel>
  );
  return (
    <Page title="Approvals" lead="Nothing is sent until you say so, and then only once.">
      {/* Oldest first, so that a new one does not slip under the pointer. */}
      <HeldAfterShift ids={(approvals.data ?? []).map(({ id }) => id).toReversed()}>
        <Listed list={approvals} empty={empty}>
          {(items) => items.toReversed().map((approval) => <ApprovalCard key={approval.id} approval={approval} />)}
        </Listed>
        <AppRequests />
        <For only="admin">
          <StandingApprovals />
        </For>
      </HeldAfterShift>
      <Decided />
    </Page>
  );
}

function StandingApprovals(): ReactNode {
  const items = useList(['standing approvals'], () => api.standingApprovals.list()).data;
  const nameOf = useCallerNames();
  const revoke = useAction((id: string) => api.standingApprovals.revoke(id));
  if (!items?.length) return null;
  return (
    <Panel title="Approved in advance" lead="These calls are sent without asking, until the tool gets a new version.">
      <HeldAfterShift ids={items.map(({ id }) => id)}>
        <DataTable
          label="Standing approvals"
          items={items}
          columns={[
            { title: 'Tool', cell: ({ tool }) => <ToolLink name={tool} isQuiet /> },
            { title: 'Status', cell: ({ status }) => <Status of={status} /> },
            { title: 'For', cell: ({ client }) => (client ? nameOf(client) : 'Every caller') },
            { title: 'Expires', kind: 'tight', cell: ({ expiresAt }) => <When time={expiresAt} /> },
            {
              title: 'Revoke',
              kind: 'actions',
              cell: ({ id }) => (
                <Button variant="default" size="xs" onClick={() => revoke.mutate(id)}>
                  Revoke
                </Button>
              ),
            },
          ]}
        />
      </HeldAfterShift>
    </Panel>
  );
}
