import { notifications } from '@mantine/notifications';
import {
  QueryClient,
  useInfiniteQuery,
  useMutation,
  type UseMutationResult,
  useQuery,
  type UseQueryResult,
} from '@tanstack/react-query';
import { useRef } from 'react';
import type { Listing } from '#client';
import { asSentence, messageOf } from '../format.js';

/** Only while the page is visible. */
const REFRESH_MS = 4000;

export const queryClient = new QueryClient({
  // The API is usually on this machine, so it does not matter whether the browser thinks itself online.
  defaultOptions: { queries: { retry: false, networkMode: 'always' }, mutations: { networkMode: 'always' } },
});

type Pace<T> = number | false | ((data: T | undefined) => number | false);

/** Names what is read. While there is none, nothing is. */
type Key = unknown[] | undefined;

/** Reads something, and keeps it fresh. */
export function useRead<T>(key: Key, read: () => Promise<T>, pace: Pace<NoInfer<T>> = REFRESH_MS): UseQueryResult<T> {
  return useQuery({
    queryKey: ['one', key],
    queryFn: () => read(),
    enabled: key !== undefined,
    refetchInterval: ({ state }) => (typeof pace === 'function' ? pace(state.data) : pace),
  });
}

export interface List<T> {
  data: T[] | undefined;
  error: unknown;
  refetch: () => unknown;
  hasNextPage: boolean;
  isFetchingNextPage: boolean;
  fetchNextPage: () => unknown;
}

export function useList<T>(key: Key, readPage: (cursor?: string) => Promise<Listing<T>>, pace = REFRESH_MS): List<T> {
  const { data, error, refetch, hasNextPage, isFetchingNextPage, fetchNextPage } = useInfiniteQuery({
    queryKey: ['list', key],
    queryFn: ({ pageParam }) => readPage(pageParam || undefined),
    initialPageParam: '',
    getNextPageParam: (page) => page.next,
    enabled: key !== undefined,
    refetchInterval: pace,
  });
  const items = data?.pages.flatMap((page) => page.items);
  return { data: items, error, refetch, hasNextPage, isFetchingNextPage, fetchNextPage };
}

interface ActionOptions<Result> {
  onDone?: (result: Result) => void;
  /** Is shown for a moment when it has succeeded. */
  notice?: string;
  /** The caller shows `error` in place. Otherwise it pops up. */
  showsError?: boolean;
}

/** Something that the operator does. It is not done again while it is under way, and the page is read again after it. */
export function useAction<Result, Argument = void>(
  act: (argument: Argument) => Promise<Result>,
  { onDone, notice, showsError }: ActionOptions<Result> = {},
): UseMutationResult<Result, Error, Argument> {
  // `isPending` is true only from the next render on, and a second click can come before that.
  const underWay = useRef<string>(undefined);
  const action = useMutation<Result, Error, Argument>({
    mutationFn: (argument) => act(argument),
    onSuccess: (result) => {
      if (notice) notifications.show({ color: 'green', message: notice });
      onDone?.(result);
    },
    onError: (error) => {
      if (!showsError) notifications.show({ color: 'red', message: asSentence(messageOf(error)), autoClose: 15_000 });
    },
    onSettled: () => queryClient.invalidateQueries().finally(() => (underWay.current = undefined)),
  });
  const mutate = (argument: Argument): void => {
    const request = JSON.stringify([argument]);
    if (underWay.current === request) return;
    underWay.current = request;
    action.mutate(argument);
  };
  return { ...action, mutate } as typeof action;
}
