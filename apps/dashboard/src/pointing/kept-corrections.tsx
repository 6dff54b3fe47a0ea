import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Tool } from '#client';
import { useList } from '../api/queries.js';
import { api } from '../api/session.js';
import { Panel } from '../ui/page.js';
import { RowsTable } from '../ui/rows-table.js';
import { Hint } from '../ui/text.js';
import { inputInWords } from './changed-rows.js';

/** What the tool has been taught. Nothing, if it has not been corrected. */
export function KeptCorrections({ tool: { name } }: { tool: Tool }): ReactNode {
  const kept = useList(['corrections', name], () => api.tools.corrections(name)).data ?? [];
  if (kept.length === 0) return null;
  return (
    <Panel title="Corrections" lead="Every later version is held to these, for as long as the site shows their rows.">
      {kept.map(({ input, rows = [], notRows = [], version }, at) => (
        <Stack key={at} gap={6}>
          <Text size="sm" fw={600}>
            {inputInWords(input) ?? 'For every call'}, since version {version}
          </Text>
          <div className="columns">
            {Object.entries({ 'Must give': rows, 'Must not give': notRows })
              .filter(([, some]) => some.length > 0)
              .map(([demand, some]) => (
                <div key={demand}>
                  <Hint>{demand}</Hint>
                  <RowsTable label={`${demand}, by correction ${at + 1}`} rows={some} />
                </div>
              ))}
          </div>
        </Stack>
      ))}
    </Panel>
  );
}
