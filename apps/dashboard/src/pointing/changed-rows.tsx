import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { JsonObject, ResultChange } from '#client';
import { ChangesTable } from '../ui/changes-table.js';
import { counted, valuesInWords } from '../format.js';
import { Panel } from '../ui/page.js';
import { Hint, To } from '../ui/text.js';

/** Undefined for a call without inputs. */
export function inputInWords(input: JsonObject): string | undefined {
  return Object.keys(input).length > 0 ? `For ${valuesInWords(input)}` : undefined;
}

/** All that a correction changed, so that a row which it should have left alone is noticed. */
export function ChangedRows({ tool, changes }: { tool: string; changes: ResultChange[] }): ReactNode {
  const unchanged = changes.filter(({ count }) => count === 0).length;
  return (
    <Panel title="Rows that changed" lead="Yours, and the others that are now read in the same way.">
      {changes
        .filter(({ count }) => count > 0)
        .map(({ input, rows, count, errorBefore }, at) => {
          const heading = inputInWords(input) ?? 'In the result';
          return (
            <Stack key={at} gap={6}>
              <Text size="sm" fw={600}>
                {heading}: {counted(count, 'row')}
                {count > rows.length && `, among them these ${rows.length}`}
              </Text>
              {errorBefore && <Hint>This call used to fail: {errorBefore}</Hint>}
              <ChangesTable label={`Changed rows. ${heading}`} changes={rows} />
            </Stack>
          );
        })}
      {unchanged > 0 && (
        <Hint>Nothing changed for {counted(unchanged, 'input')} that the versions were compared on.</Hint>
      )}
      <Hint>
        Not what you meant? Correct another row, or <To href={`/tools/${tool}/versions`}>roll back</To>.
      </Hint>
    </Panel>
  );
}
