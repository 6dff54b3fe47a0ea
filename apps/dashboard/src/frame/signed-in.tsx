import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Me } from '#client';
import { MeContext } from '../api/me.js';
import { keepOnlyFor } from '../api/memory.js';
import { useAction, useRead } from '../api/queries.js';
import { api, signOut } from '../api/session.js';
import { Loaded } from '../ui/states.js';

async function readMe(): Promise<Me> {
  const me = await api.users.me();
  keepOnlyFor(me.id);
  return me;
}

/** Shows its children once it is known who is signed in, and follows a change of their roles. */
export function SignedIn({ children }: { children: ReactNode }): ReactNode {
  const me = useRead(['me'], readMe);
  const leave = useAction(signOut);
  if (me.data) return <MeContext.Provider value={me.data}>{children}</MeContext.Provider>;
  return (
    <main className="sign-in">
      <Loaded query={me}>{() => null}</Loaded>
      {me.error && (
        <Button variant="default" onClick={() => leave.mutate()}>
          Sign out
        </Button>
      )}
    </main>
  );
}
