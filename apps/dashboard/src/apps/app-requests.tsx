import { Button, Group } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { AppRequest } from '#client';
import { useAction } from '../api/queries.js';
import { api } from '../api/session.js';
import { useWaiting } from '../api/shared.js';
import { HeldAfterShift } from '../ui/double-clicks.js';
import { Panel } from '../ui/page.js';
import { Status } from '../ui/status.js';
import { Facts, When } from '../ui/text.js';
import { grantTitle } from './grants.js';
import { LEAST_RIGHTS, RightsChoice } from './rights-choice.js';

/** The unknown apps that ask to be approved, oldest first. */
export function AppRequests(): ReactNode {
  const requests = useWaiting().requests.data?.toReversed() ?? [];
  return (
    <HeldAfterShift ids={requests.map(({ id }) => id)}>
      {requests.map((request) => (
        <RequestCard key={request.id} request={request} />
      ))}
    </HeldAfterShift>
  );
}

function RequestCard({ request }: { request: AppRequest }): ReactNode {
  const [rights, setRights] = useState(LEAST_RIGHTS);
  const approve = useAction(() => api.appRequests.approve(request.id, rights), {
    notice: `${request.name} is approved.`,
  });
  const deny = useAction(() => api.appRequests.deny(request.id));
  return (
    <Panel
      title={`“${request.name}” asks to connect`}
      lead="Any program can claim any name. Approve it only if you have just set it up, or it shows this request’s id."
      actions={<Status of="pending" />}
    >
      <Facts
        of={{
          'It would like': request.grants.map(grantTitle).join(', '),
          'Its reason': request.reason,
          Asked: (
            <>
              <When time={request.createdAt} />, from {request.address}
            </>
          ),
          Request: <span className="mono">{request.id}</span>,
        }}
      />
      <RightsChoice of={request.name} value={rights} onChange={setRights} />
      <Group gap="xs">
        <Button loading={approve.isPending} onClick={() => approve.mutate()}>
          Approve app
        </Button>
        <Button variant="default" loading={deny.isPending} onClick={() => deny.mutate()}>
          Deny
        </Button>
      </Group>
    </Panel>
  );
}
