import { Button } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import type { ReactNode } from 'react';
import type { Delivery, DeliveryRoutes } from '#client';
import { useAction, useList } from '../api/queries.js';
import { DataTable } from '../ui/data-table.js';
import { inWords } from '../format.js';
import { Listed } from '../ui/listed.js';
import { Panel } from '../ui/page.js';
import { Status } from '../ui/status.js';
import { Hint, When } from '../ui/text.js';

/** `of` tells one webhook's from another's. */
export function Deliveries({ of, routes }: { of: string; routes: DeliveryRoutes }): ReactNode {
  const deliveries = useList(['deliveries', of], (cursor) => routes.list({ limit: 10, cursor }));
  const act = useAction(({ id, status }: Delivery) =>
    status === 'pending' ? routes.giveUp(id) : routes.redeliver(id),
  );
  const test = useAction(async () => {
    const error = (await routes.test()).attempts.at(-1)?.error;
    notifications.show({ color: error ? 'red' : 'green', message: error ?? 'The receiver took the test.' });
  });
  return (
    <Panel
      title="Deliveries"
      actions={
        <Button variant="default" size="xs" loading={test.isPending} onClick={() => test.mutate()}>
          Send a test
        </Button>
      }
    >
      <Listed list={deliveries} empty={<Hint>Nothing has been sent yet.</Hint>}>
        {(items) => (
          <DataTable
            label="Deliveries"
            items={items}
            columns={[
              { title: 'Event', kind: 'tight', cell: ({ type }) => inWords(type) },
              { title: 'Status', cell: ({ status }) => <Status of={status} /> },
              {
                title: 'Last answer',
                cell: ({ attempts }) => attempts.at(-1)?.error ?? attempts.at(-1)?.status ?? '–',
              },
              { title: 'When', kind: 'tight', cell: ({ timestamp }) => <When time={timestamp} /> },
              { title: 'Attempts', kind: 'number', cell: ({ attempts }) => attempts.length },
              {
                title: 'Send again or give up',
                kind: 'actions',
                cell: (delivery) =>
                  delivery.sequence !== undefined && (
                    <Button variant="subtle" size="compact-sm" onClick={() => act.mutate(delivery)}>
                      {delivery.status === 'pending' ? 'Give up' : 'Send again'}
                    </Button>
                  ),
              },
            ]}
          />
        )}
      </Listed>
    </Panel>
  );
}
