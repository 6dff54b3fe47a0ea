import { Anchor, Group, Stack, Text, Title } from '@mantine/core';
import { ChevronLeft } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { Link } from 'wouter';

interface PanelProps {
  title?: string;
  lead?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

interface PageProps extends PanelProps {
  title: string;
  /** Stands beside the title. */
  status?: ReactNode;
  parent?: { href: string; label: string };
}

export function Page({ title, lead, status, actions, parent, children }: PageProps): ReactNode {
  useEffect(() => {
    document.title = `${title} · toolDrop`;
  }, [title]);
  return (
    <Stack gap="lg">
      <div>
        {parent && (
          <Anchor component={Link} href={parent.href} size="sm" c="dimmed" display="inline-block" mb={6}>
            <Group gap={2} component="span">
              <ChevronLeft />
              {parent.label}
            </Group>
          </Anchor>
        )}
        <Group align="flex-start">
          <div className="grow" data-is-short={!lead}>
            <Group gap="xs">
              <Title order={1} maw="100%">
                {title}
              </Title>
              {status}
            </Group>
            {lead && (
              <Text c="dimmed" mt={6} component="div">
                {lead}
              </Text>
            )}
          </div>
          {actions && <Group gap="xs">{actions}</Group>}
        </Group>
      </div>
      {children}
    </Stack>
  );
}

export function Panel({ title, lead, actions, children }: PanelProps): ReactNode {
  return (
    <Stack component="section" className="panel">
      {title && (
        <Group align={lead ? 'flex-start' : 'center'} gap="sm">
          <div className="grow" data-is-short={!lead}>
            <Title order={2}>{title}</Title>
            {lead && (
              <Text c="dimmed" size="sm" mt={2} component="div">
                {lead}
              </Text>
            )}
          </div>
          {actions && <Group gap="xs">{actions}</Group>}
        </Group>
      )}
      {children}
    </Stack>
  );
}
