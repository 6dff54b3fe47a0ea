import { TextInput } from '@mantine/core';
import { Search } from 'lucide-react';
import type { ReactNode } from 'react';

interface Props {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

export function SearchBox({ label, value, onChange }: Props): ReactNode {
  return (
    <TextInput
      type="search"
      aria-label={label}
      placeholder="Search"
      w={180}
      leftSection={<Search />}
      value={value}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}
