import type { ReactNode } from 'react';
import type { Rights } from '#client';
import { DropletChoice } from './droplet-choice.js';
import { GrantBoxes } from './grant-boxes.js';

export type ChosenRights = Pick<Rights, 'grants' | 'droplets'>;

/** Whatever an app asks for, anything more is a person's own click. */
export const LEAST_RIGHTS: ChosenRights = { grants: ['droplets'], droplets: 'all' };

interface Props {
  /** The app's name. */
  of: string;
  value: ChosenRights;
  onChange: (rights: ChosenRights) => void;
}

/** What a person gives an app as they approve it. */
export function RightsChoice({ of, value, onChange }: Props): ReactNode {
  return (
    <>
      <GrantBoxes of={of} value={value.grants} onChange={(grants) => onChange({ ...value, grants })} />
      <DropletChoice
        value={value.droplets}
        onChange={(droplets) => onChange({ ...value, droplets })}
        mayBuild={value.grants.includes('build')}
      />
    </>
  );
}
