import { Button, Group, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { OAuthRequest } from '#client';
import { useMe } from '../api/me.js';
import { useRead } from '../api/queries.js';
import { api } from '../api/session.js';
import { LonePage } from '../frame/lone-page.js';
import { messageOf } from '../format.js';
import { Loading, Problem } from '../ui/states.js';
import { Facts } from '../ui/text.js';
import { grantTitle } from './grants.js';
import { LEAST_RIGHTS, RightsChoice } from './rights-choice.js';

/** Where an app that connects by OAuth sends its user. */
export function ConsentPage({ id }: { id: string }): ReactNode {
  const { data: request, error } = useRead(['oauth-request', id], () => api.oauthRequests.get(id), false);
  if (request) return <Decision request={request} />;
  return <LonePage title="Connect an app">{error ? <Problem error={messageOf(error)} /> : <Loading />}</LonePage>;
}

function Decision({ request }: { request: OAuthRequest }): ReactNode {
  const { id, name, publisher, grants, recipient, isLocal } = request;
  const me = useMe();
  const [rights, setRights] = useState(LEAST_RIGHTS);
  const decide = useMutation({
    mutationFn: (isApproved: boolean) =>
      isApproved ? api.oauthRequests.approve(id, rights) : api.oauthRequests.deny(id),
    onSuccess: ({ redirectUrl }) => location.replace(redirectUrl),
  });
  // A program's own scheme leaves this page open.
  if (decide.isSuccess) {
    return (
      <LonePage title={decide.variables ? 'Approved' : 'Denied'}>
        <Text size="sm">You can go back to “{name}” now.</Text>
      </LonePage>
    );
  }
  return (
    <LonePage title={`“${name}” asks to connect`} isWide>
      <Text size="sm">
        Any program can claim any name. Approve it only if you have just asked it to connect
        {isLocal ? ', since any program on this computer could be the one that asks.' : `, and you trust ${recipient}.`}
      </Text>
      <Facts
        of={{
          'Access goes to': <b>{isLocal ? `A program on this computer, at ${recipient}` : recipient}</b>,
          'Described by': publisher,
          'It acts as': `${me.name}, also with your personal logins`,
          'It would like': grants.map(grantTitle).join(', '),
        }}
      />
      <RightsChoice of={name} value={rights} onChange={setRights} />
      <Problem error={decide.error} />
      <Group gap="xs">
        <Button disabled={decide.isPending} onClick={() => decide.mutate(true)}>
          Approve app
        </Button>
        <Button variant="default" disabled={decide.isPending} onClick={() => decide.mutate(false)}>
          Deny
        </Button>
      </Group>
    </LonePage>
  );
}
