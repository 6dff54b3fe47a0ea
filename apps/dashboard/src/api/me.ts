import { createContext, useContext } from 'react';
import { hasRole, type Listing, type Me, type Role } from '#client';
import { type List, useList } from './queries.js';

export const MeContext = createContext<Me | undefined>(undefined);

/** Whoever is signed in. */
export function useMe(): Me {
  return useContext(MeContext)!;
}

export function useHasRole(role: Role): boolean {
  return hasRole(useMe(), role);
}

/** A list that only admins may read. For anybody else it is empty. */
export function useAdminList<T>(name: string, readPage: (cursor?: string) => Promise<Listing<T>>): List<T> {
  const isAdmin = useHasRole('admin');
  return useList([name, isAdmin], isAdmin ? readPage : () => Promise.resolve({ items: [] }));
}
