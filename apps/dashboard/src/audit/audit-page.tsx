import { Button, NativeSelect, Text } from '@mantine/core';
import { ScrollText } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { AuditEntry, AuditQuery } from '#client';
import { useList } from '../api/queries.js';
import { api } from '../api/session.js';
import { useCallerNames, useLoginNames } from '../api/shared.js';
import { AppFilter } from '../apps/app-filter.js';
import { useToolLabel } from '../tools/tool-link.js';
import { DataTable } from '../ui/data-table.js';
import { Dialog } from '../ui/dialogs.js';
import { asJson, asText } from '../ui/format.js';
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
  const [filter, setFilter] = useState<AuditQuery>({});
  const entries = useList(['audit', filter], (cursor) => api.audit.list({ ...filter, limit: 25, cursor }));
  const nameOf = useCallerNames();
  const [opened, setOpened] = useState<AuditEntry>();
  const actorOf = ({ actor, client }: AuditEntry): string =>
    actor === 'tooldrop' ? 'toolDrop' : nameOf(actor === 'app' ? client : undefined);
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
