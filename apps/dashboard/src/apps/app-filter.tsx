import { NativeSelect } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAppNames } from '../api/shared.js';

interface Props {
  value: string | undefined;
  onChange: (id: string | undefined) => void;
  size?: string;
}

/** Narrows a list to one app, which may have been revoked. */
export function AppFilter({ value = '', onChange, size }: Props): ReactNode {
  const apps = [...useAppNames()].map(([id, label]) => ({ value: id, label }));
  return (
    <NativeSelect
      aria-label="App"
      size={size}
      maw={160}
      data={[{ value: '', label: 'Anyone' }, ...apps]}
      value={value}
      onChange={({ target }) => onChange(target.value || undefined)}
    />
  );
}
