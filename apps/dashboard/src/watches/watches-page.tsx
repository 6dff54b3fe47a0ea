import { Button } from '@mantine/core';
import { Eye, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Watch } from '#client';
import { useList } from '../api/queries.js';
import { api } from '../api/session.js';
import { useOwnerNames, useTools } from '../api/shared.js';
import { useToolLabel } from '../ui/tool-link.js';
import { DataTable } from '../ui/data-table.js';
import { For } from '../ui/for-role.js';
import { Listed } from '../ui/listed.js';
import { Page, Panel } from '../ui/page.js';
import { Empty } from '../ui/states.js';
import { Status } from '../ui/status.js';
import { Hint, To, When } from '../ui/text.js';
import { inputOf, useWatchName } from '../ui/watch-name.js';
import { NewWatchDialog } from './new-watch-dialog.js';
import { conditionsOf, scheduleOf, stateOf } from './watch.js';

export function WatchesPage(): ReactNode {
  const toolLabel = useToolLabel();
  const watches = useList(['watches'], (cursor) => api.watches.list({ cursor }));
  const watchable = useTools().data?.filter(({ authority, strategy }) => authority === 'read' && strategy) ?? [];
  const watchName = useWatchName();
  const hintOf = (watch: Watch): string =>
    [...(watch.name ? [toolLabel(watch.tool), inputOf(watch)] : []), ...conditionsOf(watch)]
      .filter(Boolean)
      .join(' · ');
  const nameOf = useOwnerNames();
  const [isAdding, setIsAdding] = useState(false);
  const add = watchable.length > 0 && (
    <Button leftSection={<Plus />} onClick={() => setIsAdding(true)}>
      New watch
    </Button>
  );
  return (
    <Page title="Watches" lead="A watch runs a tool on a schedule, and tells you which rows changed." actions={add}>
      <Panel>
        <Listed
          list={watches}
          empty={
            <Empty
              icon={Eye}
              title="No watches yet"
              action={
                add || (
                  <For only="builder">
                    <To href="/build">Build a tool first</To>
                  </For>
                )
              }
            >
              Hear of a new order, a lower price or a closed ticket, here, in a chat, by mail or at a webhook.
            </Empty>
          }
        >
          {(items) => (
            <DataTable
              label="Watches"
              items={items}
              columns={[
                {
                  title: 'Watch',
                  kind: 'wide',
                  cell: (watch) => (
                    <>
                      <To href={`/watches/${watch.id}`}>{watchName(watch)}</To>
                      <Hint>{hintOf(watch)}</Hint>
                    </>
                  ),
                },
                { title: 'Status', cell: (watch) => <Status of={stateOf(watch)} /> },
                { title: 'Runs', kind: 'tight', cell: scheduleOf },
                { title: 'For', kind: 'tight', cell: nameOf },
                { title: 'Last run', kind: 'tight', cell: ({ lastRun }) => <When time={lastRun?.at} /> },
                { title: 'Last change', kind: 'tight', cell: ({ changedAt }) => <When time={changedAt} /> },
              ]}
            />
          )}
        </Listed>
      </Panel>
      {isAdding && add && <NewWatchDialog tools={watchable} onClose={() => setIsAdding(false)} />}
    </Page>
  );
}
