import { SegmentedControl } from '@mantine/core';
import type { ReactNode } from 'react';
import type { RunStatus } from '#client';

const ALL = 'all';
const STATUSES = [
  { value: ALL, label: 'All' },
  { value: 'succeeded', label: 'Succeeded' },
  { value: 'failed', label: 'Failed' },
];

interface Props {
  value: RunStatus | undefined;
  onChange: (status: RunStatus | undefined) => void;
}

export function StatusFilter({ value, onChange }: Props): ReactNode {
  return (
    <SegmentedControl
      size="xs"
      aria-label="Which runs"
      data={STATUSES}
      value={value ?? ALL}
      onChange={(chosen) => onChange(chosen === ALL ? undefined : (chosen as RunStatus))}
    />
  );
}
