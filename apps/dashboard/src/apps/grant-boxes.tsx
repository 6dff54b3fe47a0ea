import { Checkbox } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Grant } from '#client';
import { useHasRole } from '../api/me.js';
import { GRANTS } from './grants.js';

interface Props {
  /** Whose they are, for a screen reader. */
  of: string;
  value: Grant[];
  onChange: (grants: Grant[]) => void;
}

export function GrantBoxes({ of, value, onChange }: Props): ReactNode {
  const isBuilder = useHasRole('builder');
  const offered = GRANTS.filter(([id]) => id !== 'build' || isBuilder || value.includes(id));
  return (
    <div className="columns grants" role="group" aria-label={`What ${of} may do`}>
      {offered.map(([id, label, description]) => (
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
