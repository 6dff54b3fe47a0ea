import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { Client, Picture } from '#client';
import { api } from '../api/session.js';

/** The furthest row whose page can be asked for. */
export const LAST_POSITION = 1000;

/** Taking one visits the site, so it is done once, only while there is a `key`, and given up when nobody looks. */
export function usePicture<P extends Picture>(
  key: unknown[] | undefined,
  take: (pictures: Client['pictures']) => Promise<P | undefined>,
): UseQueryResult<P | null> {
  return useQuery({
    queryKey: ['picture', key],
    queryFn: async ({ signal }) => (await take(api.with({ signal }).pictures)) ?? null,
    enabled: key !== undefined,
    staleTime: 'static',
    gcTime: 0,
  });
}
