import { Alert, Badge, Button, Checkbox, Group, Stack, Text, TextInput } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { Ban, CircleCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Approval, WritePreview } from '#client';
import { useHasRole, useMe } from '../api/me.js';
import { useAction, useRead } from '../api/queries.js';
import { api } from '../api/session.js';
import { appName, loginName, ownerName, useLogins } from '../api/shared.js';
import { RecordFacts } from '../tools/result-panel.js';
import { useToolLabel } from '../ui/tool-link.js';
import { type Column, DataTable } from '../ui/data-table.js';
import { asJson, asText, isRecord } from '../format.js';
import { Panel } from '../ui/page.js';
import { Problem } from '../ui/states.js';
import { Status } from '../ui/status.js';
import { CodeBlock, Facts, Hint, When } from '../ui/text.js';
import { previewText, unmasked } from './preview.js';

/** Gives the name of whoever made a call. */
export function useAskers(): (approval: Approval) => string {
  const me = useMe();
  return ({ user, client }) => ownerName(user.id === me.id ? undefined : user.name, client && appName(client));
}

/** Follows one approval to its end. */
export function LiveApproval({ approval: first }: { approval: Approval }): ReactNode {
  const isOpen = (each = first): boolean => each.status === 'pending' || each.status === 'sending';
  const { data } = useRead(
    ['approval', first.id],
    () => api.approvals.get(first.id),
    (latest) => isOpen(latest) && 2000,
  );
  return <ApprovalCard approval={data ?? first} />;
}

export function ApprovalCard({ approval }: { approval: Approval }): ReactNode {
  const toolLabel = useToolLabel();
  const callerOf = useAskers();
  return (
    <Panel
      title={toolLabel(approval.tool)}
      lead={
        <>
          {callerOf(approval)} asked <When time={approval.createdAt} />
          {approval.status === 'pending' && (
            <>
              {' '}
              · expires <When time={approval.expiresAt} />
            </>
          )}
        </>
      }
      actions={
        <>
          {approval.isDestructive && <Badge color="red">Destructive</Badge>}
          {approval.obstacle ? <Badge color="red">Cannot be sent</Badge> : <Status of={approval.status} />}
        </>
      }
    >
      <ApprovalDetails approval={approval} />
      {approval.mayDecide && <Decision approval={approval} />}
      {approval.mayDecide === false && <Hint>It waits for somebody else to decide.</Hint>}
    </Panel>
  );
}

export function ApprovalDetails({ approval }: { approval: Approval }): ReactNode {
  const { status, input, preview, result, error, obstacle, reason, meta, decidedBy } = approval;
  const { isAlone } = useMe();
  const login = useLogins().data?.find(({ id }) => id === approval.login);
  const values = Object.entries(isRecord(input) ? input : {}).map(([name, value]) => [
    unmasked(name),
    unmasked(asText(value)),
  ]);
  const { request, notes } = previewText(preview);
  return (
    <>
      {values.length > 0 && <Facts of={Object.fromEntries(values) as Record<string, string>} />}
      <Changes of={preview?.changes} />
      <Stack gap={6}>
        <Text size="sm" fw={550}>
          The request{login && `, signed in as ${loginName(login)}`}
        </Text>
        <CodeBlock label="The request">{request}</CodeBlock>
        {notes.map((note, at) => (
          <Hint key={at}>{note}</Hint>
        ))}
      </Stack>
      {status === 'succeeded' && (
        <Alert color="green" icon={<CircleCheck />} title="Approved and done" styles={{ body: { minWidth: 0 } }}>
          {isRecord(result) ? <RecordFacts record={result} /> : (meta?.notice ?? asJson(result))}
        </Alert>
      )}
      {status === 'denied' && (
        <Alert color="gray" icon={<Ban />} title="Denied. Nothing was sent" styles={{ body: { minWidth: 0 } }}>
          {reason}
        </Alert>
      )}
      {decidedBy && !isAlone && <Hint>Decided by {decidedBy.name}</Hint>}
      <Problem title="It cannot be sent as things stand" error={obstacle?.detail} />
      <Problem
        title={status === 'unknown' ? 'It may or may not have been done' : 'It was not done'}
        error={error}
        tool={approval.tool}
      />
    </>
  );
}

function Changes({ of: changes = [] }: { of: WritePreview['changes'] }): ReactNode {
  if (changes.length === 0) return null;
  const shown = (value: unknown): ReactNode => (
    <Text inherit style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
      {unmasked(asText(value)) || '–'}
    </Text>
  );
  const columns: Column<(typeof changes)[number]>[] = [
    { title: 'Field', cell: ({ field }) => unmasked(field) },
    { title: 'Before', cell: ({ before }) => shown(before) },
    { title: 'After', cell: ({ after }) => shown(after) },
  ];
  return <DataTable label="What changes" items={changes} columns={columns} />;
}

function Decision({ approval }: { approval: Approval }): ReactNode {
  const { id, tool, version, client, login, isDestructive, obstacle } = approval;
  const [me, isAdmin] = [useMe(), useHasRole('admin')];
  const [reason, setReason] = useState('');
  const [isStanding, setIsStanding] = useState(false);
  const decide = useAction(async (decision: 'approve' | 'deny') => {
    await (decision === 'deny' ? api.approvals.deny(id, reason.trim() || undefined) : api.approvals.approve(id));
    notifications.show({
      color: 'green',
      message: decision === 'deny' ? 'Denied. Nothing was sent.' : 'Approved and sent.',
    });
    if (decision === 'approve' && isStanding)
      await api.standingApprovals.give({ tool, version, client: client?.id, login });
  });
  const state = (decision: string): object => ({
    loading: decide.isPending && decide.variables === decision,
    disabled: decide.isPending || (decision === 'approve' && obstacle !== undefined),
  });
  return (
    <>
      {client && isAdmin && approval.user.id === me.id && !isDestructive && !obstacle && (
        <Checkbox
          label="Do not ask again when this app calls this version of the tool"
          checked={isStanding}
          onChange={({ target }) => setIsStanding(target.checked)}
        />
      )}
      <Group gap="xs" className="decision">
        <Button
          color={isDestructive ? 'red' : undefined}
          {...state('approve')}
          onClick={() => decide.mutate('approve')}
        >
          Approve and send
        </Button>
        <Button variant="default" {...state('deny')} onClick={() => decide.mutate('deny')}>
          Deny
        </Button>
        <TextInput
          className="grow"
          aria-label="Reason for denying"
          placeholder="If you deny it, tell the caller why"
          maxLength={500}
          value={reason}
          onChange={({ target }) => setReason(target.value)}
        />
      </Group>
    </>
  );
}
