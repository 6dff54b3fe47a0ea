import { Group, Stack, Title } from '@mantine/core';
import { type ReactNode, useEffect } from 'react';
import { Brand } from './brand.js';

interface Props {
  title: string;
  isWide?: boolean;
  children: ReactNode;
}

/** A page without the menu, for one step on the way in. */
export function LonePage({ title, isWide, children }: Props): ReactNode {
  useEffect(() => {
    document.title = `${title} · toolDrop`;
  }, [title]);
  return (
    <main className="sign-in" data-is-wide={isWide || undefined}>
      <Group justify="center">
        <Brand />
      </Group>
      <div className="panel">
        <Stack p={4}>
          <Title order={1} fz="xl">
            {title}
          </Title>
          {children}
        </Stack>
      </div>
    </main>
  );
}
