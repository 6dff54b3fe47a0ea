import { Button, Group } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { AppRequest, Grant, Rights } from '#client';
import { useAction } from '../api/queries.js';
import { api } from '../api/session.js';
import { useWaiting } from '../api/shared.js';
import { HeldAfterShift } from '../ui/double-clicks.js';
import { Panel } from '../ui/page.js';
import { Status } from '../ui/status.js';
import { Facts, When } from '../ui/text.js';
import { DropletChoice } from './droplet-choice.js';
import { GrantBoxes } from './grant-boxes.js';
import { grantTitle } from './grants.js';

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
  // Whatever it asks for, anything more is the operator's own click.
  const [grants, setGrants] = useState<Grant[]>(['droplets']);
  const [droplets, setDroplets] = useState<Rights['droplets']>('all');
  const approve = useAction(() => api.appRequests.approve(request.id, { grants, droplets }), {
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
      <GrantBoxes of={request.name} value={grants} onChange={setGrants} />
      <DropletChoice value={droplets} onChange={setDroplets} mayBuild={grants.includes('build')} />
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
