import { Alert, Group, Skeleton, Stack, Text, ThemeIcon } from '@mantine/core';
import { CircleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { causeOf } from './cause.js';
import { faultOf } from '../format.js';
import { type Circumstances, NextStep, StepLink } from './next-step.js';

const GONE = ['not_found', 'unknown_tool'];

interface Loadable<T> {
  data: T | undefined;
  error: unknown;
  refetch: () => unknown;
}

/** Shows that something loads, or why it did not. What was loaded before stays while a later request fails. */
export function Loaded<T>({ query, children }: { query: Loadable<T>; children: (data: T) => ReactNode }): ReactNode {
  if (query.data !== undefined) return children(query.data);
  if (!query.error) return <Loading />;
  if (GONE.includes(faultOf(query.error)?.code ?? '')) return <Gone />;
  return <Problem title="This could not be loaded" error={query.error} onRetry={query.refetch} />;
}

function Gone(): ReactNode {
  return (
    <Problem title="This is not here" error="It has been deleted, or the address is wrong.">
      <StepLink href="/overview">Go to the overview</StepLink>
    </Problem>
  );
}

export function Loading(): ReactNode {
  return (
    <Stack gap="sm" role="status" aria-label="Loading" aria-busy>
      <Skeleton height={18} width="40%" />
      <Skeleton height={18} />
      <Skeleton height={18} width="80%" />
    </Stack>
  );
}

interface ProblemProps extends Circumstances {
  title?: string;
  /** Give all of a fault and not only its text, so that its next step is offered. */
  error: unknown;
  /** Further buttons. */
  children?: ReactNode;
}

export function Problem({ title, error, children, ...circumstances }: ProblemProps): ReactNode {
  if (!error) return null;
  const fault = faultOf(error);
  return (
    <Alert color="red" icon={<CircleAlert />} title={title} styles={{ body: { minWidth: 0 } }}>
      <Text size="sm" style={{ whiteSpace: 'pre-line' }}>
        {causeOf(error)}
      </Text>
      <Group gap="xs" mt="sm" className="next-steps">
        <NextStep fault={fault} {...circumstances} />
        {children}
      </Group>
    </Alert>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  action?: ReactNode;
  children: ReactNode;
}

export function Empty({ icon: Icon, title, action, children }: EmptyProps): ReactNode {
  return (
    <Stack align="center" gap={6} py="xl" ta="center">
      <ThemeIcon variant="light" size={44} radius="xl" mb={4}>
        <Icon style={{ width: 20, height: 20 }} />
      </ThemeIcon>
      <Text fw={600}>{title}</Text>
      <Text c="dimmed" size="sm" maw={420} mb={action ? 'xs' : 0}>
        {children}
      </Text>
      {action}
    </Stack>
  );
}
