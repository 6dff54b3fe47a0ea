import { Button, Code, Divider, PasswordInput, Stack } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useEffect, useState } from 'react';
import { useLocation } from 'wouter';
import { keyless, leaveForProvider, signInWithKey, signInWithLink, signInWithProvider } from '../api/session.js';
import { messageOf } from '../format.js';
import { Loading, Problem } from '../ui/states.js';
import { Hint } from '../ui/text.js';
import { LonePage } from './lone-page.js';

/** `answer` is what a provider has sent the browser back with. */
export function SignInPage({ linkToken, answer }: { linkToken?: string; answer?: string }): ReactNode {
  const [place, navigate] = useLocation();
  const [key, setKey] = useState('');
  // Not a query, since those are cleared while nobody is signed in.
  const { mutate: askForProvider, data: provider } = useMutation({ mutationFn: () => keyless.oidc.provider() });
  const byKey = useMutation({ mutationFn: signInWithKey, gcTime: 0 });
  const byProvider = useMutation({ mutationFn: () => leaveForProvider(place) });
  // A link that is spent does no harm in a browser that is signed in: it goes on to the first page all the same.
  const { mutate: arrive, error: arrivalError } = useMutation({
    mutationFn: (signIn: () => Promise<string | void>) => signIn(),
    onSettled: (returnTo) => navigate(returnTo ?? '/', { replace: true }),
  });
  useEffect(() => askForProvider(), [askForProvider]);
  useEffect(() => {
    if (linkToken) arrive(() => signInWithLink(linkToken));
    if (answer) arrive(() => signInWithProvider(answer));
  }, [linkToken, answer, arrive]);

  if (linkToken ?? answer) {
    return (
      <LonePage title="Sign in">
        <Loading />
      </LonePage>
    );
  }
  const host = provider?.host;
  const error = byKey.isIdle ? (byProvider.error ?? arrivalError) : byKey.error;
  return (
    <LonePage title="Sign in">
      {place.startsWith('/authorize/') && <Hint>An app asks to connect. Sign in to decide.</Hint>}
      <Problem error={error && messageOf(error)} />
      {host ? (
        <>
          <Button loading={byProvider.isPending} onClick={() => byProvider.mutate()}>
            Sign in through {host}
          </Button>
          <Divider label="or" />
        </>
      ) : (
        <Hint>
          Open the link that <Code>tooldrop start</Code> printed, or paste your key. The operator’s is in{' '}
          <Code>keys/operator.key</Code> in toolDrop’s home, unless you set <Code>TOOLDROP_API_KEY</Code>.
        </Hint>
      )}
      <form
        onSubmit={(event) => {
          event.preventDefault();
          byKey.mutate(key.trim());
        }}
      >
        <Stack>
          <PasswordInput
            label="Your key"
            required
            withAsterisk={false}
            autoFocus
            value={key}
            onChange={(event) => setKey(event.target.value)}
          />
          <Button type="submit" variant={host ? 'default' : undefined} loading={byKey.isPending}>
            Sign in
          </Button>
        </Stack>
      </form>
    </LonePage>
  );
}
