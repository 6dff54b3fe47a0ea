import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Invitation } from '#client';
import { Dialog } from '../ui/dialogs.js';
import { CodeBlock } from '../ui/text.js';

export function InvitationDialog({ invitation, onClose }: { invitation: Invitation; onClose: () => void }): ReactNode {
  return (
    <Dialog title={`The link for ${invitation.user.name}`} size="lg" onClose={onClose}>
      <CodeBlock label="The link">{invitation.url}</CodeBlock>
      <Text size="sm">
        Send it to them alone. It is shown only now, and works once until{' '}
        {new Date(invitation.expiresAt).toLocaleDateString()}.
      </Text>
    </Dialog>
  );
}
