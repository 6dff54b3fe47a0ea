import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { WatchEvent } from '#client';
import { ChangesTable } from '../ui/changes-table.js';
import { Hint, When } from '../ui/text.js';

const HEADLINES: Record<string, string> = { 'watch.failing': 'It began to fail', 'watch.recovered': 'It works again' };

export function EventView({ event }: { event: WatchEvent }): ReactNode {
  const { created = [], updated = [], deleted = [] } = event.type === 'watch.changed' ? event.data : {};
  const error = event.type === 'watch.failing' && event.data.error;
  const changes = [...created.map((after) => ({ after })), ...updated, ...deleted.map((before) => ({ before }))];
  const counts = Object.entries({ added: created, changed: updated, removed: deleted }).flatMap(([kind, { length }]) =>
    length > 0 ? `${length} ${kind}` : [],
  );
  return (
    <Stack component="li" gap={6}>
      <Text size="sm" fw={600}>
        {HEADLINES[event.type] ?? counts.join(', ')}{' '}
        <Text span inherit fw={400} c="dimmed">
          · <When time={event.timestamp} />
        </Text>
      </Text>
      {error && <Hint>{error.detail}</Hint>}
      {changes.length > 0 && <ChangesTable label={`Change ${event.sequence}`} changes={changes} />}
    </Stack>
  );
}
