import { Button, NativeSelect, Text } from '@mantine/core';
import { Download, ScrollText } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { AuditEntry, AuditFilter } from '#client';
import { useMe } from '../api/me.js';
import { useAction, useList } from '../api/queries.js';
import { api } from '../api/session.js';
import { ownerName, useCallerNames, useLoginNames, useUsers } from '../api/shared.js';
import { AppFilter } from '../apps/app-filter.js';
import { useToolLabel } from '../ui/tool-link.js';
import { DataTable } from '../ui/data-table.js';
import { Dialog } from '../ui/dialogs.js';
import { download } from '../ui/files.js';
import { asJson, asText } from '../format.js';
import { Listed } from '../ui/listed.js';
import { Page, Panel } from '../ui/page.js';
import { Empty } from '../ui/states.js';
import { CodeBlock, Facts, When } from '../ui/text.js';
import { changesOf, headlineOf } from './entry.js';

const TOPICS = Object.entries({
  '': 'Everything',
  approval: 'Approvals',
  write: 'Writes',
  standing: 'Standing approvals',
  user: 'People',
  client: 'Apps',
  tool: 'Tools',
  droplet: 'Droplets',
  action: 'Actions',
  watch: 'Watches',
  webhook: 'Webhooks',
  login: 'Logins',
  site: 'Sites',
  settings: 'Settings',
  session: 'Sign-ins',
}).map(([value, label]) => ({ value, label }));

export function AuditPage(): ReactNode {
  const subjectOf = useSubjects();
  const [filter, setFilter] = useState<AuditFilter>({});
  const entries = useList(['audit', filter], (cursor) => api.audit.list({ ...filter, limit: 25, cursor }));
  const nameOf = useCallerNames();
  const [opened, setOpened] = useState<AuditEntry>();
  const [me, users = []] = [useMe(), useUsers().data];
  const actorOf = ({ actor, user, client }: AuditEntry): string =>
    user
      ? ownerName(user.id === me.id ? undefined : user.name, actor === 'app' ? nameOf(client!) : undefined)
      : 'toolDrop';
  // The mark tells a spreadsheet that the file is UTF-8.
  const save = useAction(async () =>
    download('audit.csv', 'text/csv', `\uFEFF${await api.audit.export('csv', filter)}`),
  );
  return (
    <Page
      title="Audit log"
      lead="Who allowed and did what. It holds no input and no secret."
      actions={
        <>
          <NativeSelect
            aria-label="Topic"
            data={TOPICS}
            value={filter.type ?? ''}
            onChange={({ target }) => setFilter({ ...filter, type: target.value || undefined })}
          />
          <AppFilter value={filter.client} onChange={(client) => setFilter({ ...filter, client })} />
          {!me.isAlone && (
            <NativeSelect
              aria-label="Person"
              maw={160}
              data={[{ value: '', label: 'Any person' }, ...users.map(({ id, name }) => ({ value: id, label: name }))]}
              value={filter.user ?? ''}
              onChange={({ target }) => setFilter({ ...filter, user: target.value || undefined })}
            />
          )}
          <Button variant="default" leftSection={<Download />} loading={save.isPending} onClick={() => save.mutate()}>
            Export
          </Button>
        </>
      }
    >
      <Panel>
        <Listed
          list={entries}
          empty={
            <Empty icon={ScrollText} title="No entries">
              Decisions and changes are recorded here as they happen.
            </Empty>
          }
        >
          {(items) => (
            <DataTable
              label="Audit log"
              items={items}
              columns={[
                {
                  title: 'What',
                  kind: 'tight',
                  cell: (entry) => (
                    <Text inherit fw={550}>
                      {headlineOf(entry)}
                    </Text>
                  ),
                },
                {
                  title: 'About',
                  kind: 'wide',
                  cell: (entry) => (
                    <>
                      {subjectOf(entry)}
                      <Changes entry={entry} />
                    </>
                  ),
                },
                { title: 'By', kind: 'tight', cell: actorOf },
                { title: 'When', kind: 'tight', cell: ({ createdAt }) => <When time={createdAt} /> },
                {
                  title: 'Details',
                  kind: 'actions',
                  cell: (entry) => (
                    <Button variant="subtle" size="compact-sm" onClick={() => setOpened(entry)}>
                      Details
                    </Button>
                  ),
                },
              ]}
            />
          )}
        </Listed>
      </Panel>
      {opened && (
        <Dialog title={headlineOf(opened)} size="lg" onClose={() => setOpened(undefined)}>
          <Facts
            of={{
              About: subjectOf(opened) || undefined,
              By: actorOf(opened),
              When: new Date(opened.createdAt).toLocaleString(),
            }}
          />
          <Changes entry={opened} />
          <CodeBlock label="The entry">{asJson(opened)}</CodeBlock>
        </Dialog>
      )}
    </Page>
  );
}

function useSubjects(): (entry: AuditEntry) => string {
  const [nameOf, toolLabel, loginName] = [useCallerNames(), useToolLabel(), useLoginNames()];
  return ({ type, data, client }) => {
    if (type.startsWith('client.') && client) return nameOf(client);
    if (type.startsWith('login.')) return loginName(asText(data.login), asText(data.site));
    const tool = typeof data.tool === 'string' ? toolLabel(data.tool) : undefined;
    if (typeof data.by === 'string') return `With a ${data.by}`;
    if (tool && client && /^(approval|write|standing)\./.test(type)) return `${tool}, for ${nameOf(client)}`;
    return asText(data.name ?? tool ?? data.droplet ?? data.origin ?? data.site ?? data.receiver);
  };
}

function Changes({ entry }: { entry: AuditEntry }): ReactNode {
  return changesOf(entry, useLoginNames()).map(({ field, before, after }) => (
    <div key={field} className="change audited">
      <span data-tone="gray">{field}:</span>{' '}
      {before === undefined ? (
        (after ?? 'set anew')
      ) : (
        <>
          <del>{before}</del> → <ins>{after}</ins>
        </>
      )}
    </div>
  ));
}
