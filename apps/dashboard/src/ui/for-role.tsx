import type { ReactNode } from 'react';
import type { Role } from '#client';
import { useHasRole } from '../api/me.js';

/** Shows what only a role may use to those who have it. */
export function For({ only, children }: { only: Role; children: ReactNode }): ReactNode {
  return useHasRole(only) ? children : null;
}
