import { Button, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { UserWithKey } from '#client';
import { useMe } from '../api/me.js';
import { api } from '../api/session.js';
import { NoticesTab } from '../settings/notices-tab.js';
import { FormDialog } from '../ui/dialogs.js';
import { Page, Panel } from '../ui/page.js';
import { Facts } from '../ui/text.js';
import { KeyDialog } from './key-dialog.js';
import { rolesInWords } from './roles.js';

export function AccountPage(): ReactNode {
  const { name, email, roles, droplets, tools, isOperator } = useMe();
  const [isAsking, setIsAsking] = useState(false);
  const [rekeyed, setRekeyed] = useState<UserWithKey>();
  return (
    <Page title="Your account">
      <Panel>
        <Facts
          of={{
            Name: name,
            Email: email || undefined,
            Roles: rolesInWords(roles),
            'Held to the droplets': droplets !== 'all' && (droplets.join(', ') || 'none'),
            'Held to the tools': tools !== 'all' && (tools.join('\n') || 'none'),
          }}
        />
      </Panel>
      {!isOperator && (
        <Panel
          title="Your key"
          lead="The admin who added you has seen your first key. Make a new one before you give a personal login."
          actions={<Button onClick={() => setIsAsking(true)}>Make a new key…</Button>}
        />
      )}
      <NoticesTab of="ownWebhook" />
      {isAsking && (
        <FormDialog
          title="Make a new key?"
          verb="Make a new key"
          onClose={() => setIsAsking(false)}
          onSubmit={() => api.users.replaceOwnKey().then(setRekeyed)}
        >
          <Text size="sm">Your present key stops working, and you are signed out everywhere else.</Text>
        </FormDialog>
      )}
      {rekeyed && <KeyDialog user={rekeyed} onClose={() => setRekeyed(undefined)} />}
    </Page>
  );
}
