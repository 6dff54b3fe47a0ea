import { Badge, Button, Checkbox, Group, NativeSelect, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Tool, Version } from '#client';
import { useList, useRead } from '../api/queries.js';
import { api } from '../api/session.js';
import { useVersion } from '../api/shared.js';
import { KeptCorrections } from '../pointing/kept-corrections.js';
import { isConfirmed } from '../ui/confirmation.js';
import { DataTable } from '../ui/data-table.js';
import { FormDialog } from '../ui/dialogs.js';
import { strategyName } from '../format.js';
import { Panel } from '../ui/page.js';
import { Loaded } from '../ui/states.js';
import { Hint, To, When } from '../ui/text.js';
import { outputsOf } from '../watches/watch-form.js';
import { ComparisonView } from './comparison.js';

const REASONS: Record<Version['reason'], string> = {
  build: 'Built',
  import: 'Imported',
  heal: 'Healed',
  correction: 'Corrected',
  summary: 'Reworded',
  field: 'Field added',
  rollback: 'Rolled back',
  chain: 'Chained',
};

export function VersionsTab({ tool }: { tool: Tool }): ReactNode {
  const versions = useList(['versions', tool.name], () => api.versions.list(tool.name));
  const [restoring, setRestoring] = useState<number>();
  return (
    <>
      <Panel title="Versions" lead="A version never changes. A heal, an edit or a roll-back makes the next one.">
        <Loaded query={versions}>
          {(items) => (
            <DataTable
              label="Versions"
              items={items}
              columns={[
                { title: 'Version', cell: ({ version }) => version },
                { title: 'Why', kind: 'wide', cell: (version) => <Reason version={version} /> },
                { title: 'Strategy', kind: 'tight', cell: ({ strategy }) => strategyName(strategy) },
                { title: 'Made', kind: 'tight', cell: ({ createdAt }) => <When time={createdAt} /> },
                {
                  title: 'Use',
                  kind: 'actions',
                  cell: ({ isActive, version }) =>
                    isActive ? (
                      <Badge color="green">In use</Badge>
                    ) : (
                      <Button
                        variant="default"
                        size="xs"
                        aria-label={`Roll back to version ${version}`}
                        onClick={() => setRestoring(version)}
                      >
                        Roll back
                      </Button>
                    ),
                },
              ]}
            />
          )}
        </Loaded>
      </Panel>
      <KeptCorrections tool={tool} />
      {tool.version > 1 && <Changes key={tool.version} tool={tool} />}
      {restoring !== undefined && (
        <FormDialog
          title={`Roll back to version ${restoring}?`}
          verb="Roll back"
          consent="Roll back all the same"
          onClose={() => setRestoring(undefined)}
          onSubmit={(form) =>
            api.versions.rollBack(tool.name, { version: restoring, pin: form.has('pin'), force: isConfirmed(form) })
          }
        >
          <Text size="sm">Its recipe is published again as version {tool.version + 1}, and answers calls at once.</Text>
          <LostFields tool={tool.name} version={restoring} current={tool.version} />
          <Checkbox
            name="pin"
            defaultChecked
            label="Pin it"
            description="Without a pin, the next call that fails starts a heal."
          />
        </FormDialog>
      )}
    </>
  );
}

function LostFields({ tool, version, current }: { tool: string; version: number; current: number }): ReactNode {
  const [then, now] = [useVersion(tool, version).data, useVersion(tool, current).data];
  if (!then || !now) return null;
  const kept = outputsOf(then.tool).map(({ name }) => name);
  const lost = outputsOf(now.tool).flatMap(({ name }) => (kept.includes(name) ? [] : name));
  return lost.length > 0 && <Text size="sm">It does not return these fields: {lost.join(', ')}.</Text>;
}

function Reason({ version: { reason, job, note } }: { version: Version }): ReactNode {
  const label = REASONS[reason];
  return (
    <>
      {job ? <To href={`/jobs/${job}`}>{label}</To> : label}
      {note && (
        <Text size="sm" c="dimmed" lineClamp={job ? 2 : undefined} title={note}>
          {note}
        </Text>
      )}
    </>
  );
}

function Changes({ tool }: { tool: Tool }): ReactNode {
  const [range, setRange] = useState({ from: tool.version - 1, to: tool.version });
  const comparison = useRead(['comparison', tool.name, range], () => api.versions.compare(tool.name, range), false);
  const options = Array.from({ length: tool.version }, (_, at) => ({
    value: String(at + 1),
    label: `Version ${at + 1}`,
  }));
  const select = (end: 'from' | 'to'): ReactNode => (
    <NativeSelect
      size="xs"
      aria-label={`Compare ${end}`}
      data={options}
      value={range[end]}
      onChange={({ target }) => setRange({ ...range, [end]: Number(target.value) })}
    />
  );
  return (
    <Panel
      title="What changed"
      actions={
        <Group gap="xs">
          {select('from')}
          <Hint>to</Hint>
          {select('to')}
        </Group>
      }
    >
      <Loaded query={comparison}>{(data) => <ComparisonView comparison={data} />}</Loaded>
    </Panel>
  );
}
