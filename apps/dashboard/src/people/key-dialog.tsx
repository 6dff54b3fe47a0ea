import { Code, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { UserWithKey } from '#client';
import { Dialog } from '../ui/dialogs.js';
import { CodeBlock } from '../ui/text.js';

export function KeyDialog({ user, onClose }: { user: UserWithKey; onClose: () => void }): ReactNode {
  return (
    <Dialog title={`The key of ${user.name}`} size="lg" onClose={onClose}>
      <OwnKey user={user} />
    </Dialog>
  );
}

export function OwnKey({ user }: { user: UserWithKey }): ReactNode {
  return (
    <>
      <CodeBlock label="The key">{user.key}</CodeBlock>
      <Text size="sm">
        It is shown only now. It signs in at {location.origin}, and is <Code>TOOLDROP_API_KEY</Code> for the command
        line.
      </Text>
    </>
  );
}
