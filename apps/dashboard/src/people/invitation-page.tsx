import { Button, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useAction } from '../api/queries.js';
import { signInWithInvitation } from '../api/session.js';
import { LonePage } from '../frame/lone-page.js';
import { messageOf } from '../format.js';
import { Problem } from '../ui/states.js';
import { OwnKey } from './key-dialog.js';

/** It waits for a click, so that a mail program that looks at the link does not use it up. */
export function InvitationPage({ token }: { token: string }): ReactNode {
  const [, navigate] = useLocation();
  const join = useAction(() => signInWithInvitation(token), { showsError: true });
  if (join.data) {
    return (
      <LonePage title={`Welcome, ${join.data.name}`} isWide>
        <Text size="sm">This is your key. Keep it with your passwords, since you need it to sign in again.</Text>
        <OwnKey user={join.data} />
        <Button onClick={() => navigate('/', { replace: true })}>I have saved it</Button>
      </LonePage>
    );
  }
  return (
    <LonePage title="You are invited">
      <Text size="sm">Joining signs you in on this device, and gives you a key of your own. The link works once.</Text>
      <Problem error={join.error && messageOf(join.error)} />
      <Button loading={join.isPending} onClick={() => join.mutate()}>
        Join
      </Button>
    </LonePage>
  );
}
