import { Checkbox, MultiSelect } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Reach } from '#client';
import { useAllTools } from '../api/shared.js';
import { inWords } from '../format.js';

interface Props {
  droplets: Reach['droplets'];
  value: Reach['tools'];
  onChange: (tools: Reach['tools']) => void;
}

/** Holds a person or an app to single tools of its droplets. */
export function ToolChoice({ droplets, value, onChange }: Props): ReactNode {
  const tools = (useAllTools().data ?? []).filter(({ droplet }) => droplets === 'all' || droplets.includes(droplet));
  const labels = new Map(tools.map(({ name, droplet, title }) => [name, `${title} (${inWords(droplet)})`]));
  return (
    <>
      <Checkbox
        label="Only some of their tools"
        checked={value !== 'all'}
        onChange={({ target }) => onChange(target.checked ? [] : 'all')}
      />
      {value !== 'all' && (
        <MultiSelect
          label="The tools"
          searchable
          data={[...new Set([...labels.keys(), ...value])].map((name) => ({
            value: name,
            label: labels.get(name) ?? name,
          }))}
          value={value}
          onChange={onChange}
        />
      )}
    </>
  );
}
