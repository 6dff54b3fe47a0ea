import { Button, Code, Group, PasswordInput, Stack, Title } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useEffect, useState } from 'react';
import { useLocation } from 'wouter';
import { signInWithKey, signInWithLink } from '../api/session.js';
import { Loading, Problem } from '../ui/states.js';
import { Hint } from '../ui/text.js';
import { Brand } from './brand.js';

export function SignInPage({ linkToken }: { linkToken?: string }): ReactNode {
  const [, navigate] = useLocation();
  const [key, setKey] = useState('');
  const byKey = useMutation({ mutationFn: signInWithKey, gcTime: 0 });
  // A link that is spent does no harm in a browser that is signed in: it goes on to the first page all the same.
  const { mutate: redeem, error: linkError } = useMutation({
    mutationFn: signInWithLink,
    onSettled: () => navigate('/', { replace: true }),
  });
  useEffect(() => {
    document.title = 'Sign in · toolDrop';
    if (linkToken) redeem(linkToken);
  }, [linkToken, redeem]);

  return (
    <main className="sign-in">
      <Group justify="center">
        <Brand />
      </Group>
      <form
        className="panel"
        onSubmit={(event) => {
          event.preventDefault();
          byKey.mutate(key.trim());
        }}
      >
        <Stack p={4}>
          <Title order={1} fz="xl">
            Sign in
          </Title>
          {linkToken ? (
            <Loading />
          ) : (
            <>
              <Hint>
                Open the link that <Code>tooldrop start</Code> printed, or paste your key. The operator’s is in{' '}
                <Code>keys/operator.key</Code> in toolDrop’s home, unless you set <Code>TOOLDROP_API_KEY</Code>.
              </Hint>
              <PasswordInput
                label="Your key"
                required
                withAsterisk={false}
                autoFocus
                value={key}
                onChange={(event) => setKey(event.target.value)}
              />
              <Problem error={byKey.isIdle ? linkError : byKey.error} />
              <Button type="submit" loading={byKey.isPending}>
                Sign in
              </Button>
            </>
          )}
        </Stack>
      </form>
    </main>
  );
}
