import { Checkbox } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Grant } from '#client';
import { GRANTS } from './grants.js';

interface Props {
  /** Whose they are, for a screen reader. */
  of: string;
  value: Grant[];
  onChange: (grants: Grant[]) => void;
}

export function GrantBoxes({ of, value, onChange }: Props): ReactNode {
  return (
    <div className="columns grants" role="group" aria-label={`What ${of} may do`}>
      {GRANTS.map(([id, label, description]) => (
        <Checkbox
          key={id}
          label={label}
          description={description}
          checked={value.includes(id)}
          onChange={({ target }) => onChange(target.checked ? [...value, id] : value.filter((grant) => grant !== id))}
        />
      ))}
    </div>
  );
}
