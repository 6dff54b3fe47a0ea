import {
  ActionIcon,
  Badge,
  Group,
  NavLink,
  Stack,
  Tooltip,
  useMantineColorScheme,
  VisuallyHidden,
} from '@mantine/core';
import {
  Blocks,
  Eye,
  Gauge,
  Hammer,
  KeyRound,
  ListChecks,
  LogOut,
  type LucideIcon,
  Monitor,
  Moon,
  Rocket,
  ScrollText,
  Settings,
  ShieldCheck,
  Sun,
  UserRound,
  Users,
  Wrench,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { hasRole, type Role } from '#client';
import { useMe } from '../api/me.js';
import { useAction } from '../api/queries.js';
import { signOut } from '../api/session.js';
import { useWaiting } from '../api/shared.js';

const GROUPS: [href: string, label: string, icon: LucideIcon, needs?: Role][][] = [
  [
    ['/start', 'Get started', Rocket, 'admin'],
    ['/overview', 'Overview', Gauge],
  ],
  [
    ['/tools', 'Tools', Wrench],
    ['/build', 'Build', Hammer, 'builder'],
    ['/jobs', 'Jobs', ListChecks],
    ['/approvals', 'Approvals', ShieldCheck],
    ['/watches', 'Watches', Eye],
  ],
  [
    ['/logins', 'Logins', KeyRound],
    ['/store', 'Store', Blocks],
    ['/settings', 'Settings', Settings],
    ['/people', 'People', Users, 'admin'],
    ['/audit', 'Audit log', ScrollText, 'admin'],
    ['/account', 'Your account', UserRound],
  ],
];

/** One person alone is not troubled with these. */
const FOR_TEAMS = ['/people', '/account'];

const SCHEMES = [
  ['light', 'Light', Sun],
  ['dark', 'Dark', Moon],
  ['auto', 'As the system', Monitor],
] as const;

export function Navigation({ onNavigate }: { onNavigate?: () => void }): ReactNode {
  const [location] = useLocation();
  const { approvals, requests, jobs } = useWaiting();
  const me = useMe();
  const isShown = (href: string, needs: Role = 'member'): boolean =>
    hasRole(me, needs) && !(me.isAlone && FOR_TEAMS.includes(href));
  const waiting: Record<string, number | undefined> = {
    '/approvals': (approvals.data?.filter(({ mayDecide }) => mayDecide).length ?? 0) + (requests.data?.length ?? 0),
    '/jobs': jobs.data?.length,
  };
  return (
    <>
      <Stack component="nav" aria-label="Pages" flex={1} mb="lg">
        {GROUPS.map((links, at) => (
          <Stack key={at} gap={2}>
            {links
              .filter(([href, , , needs]) => isShown(href, needs))
              .map(([href, label, Icon]) => (
                <NavLink
                  key={href}
                  className="nav-link"
                  component={Link}
                  href={href}
                  label={label}
                  leftSection={<Icon />}
                  rightSection={waiting[href] ? <Count of={waiting[href]} /> : undefined}
                  aria-current={location.startsWith(href) ? 'page' : undefined}
                  onClick={onNavigate}
                  py={6}
                />
              ))}
          </Stack>
        ))}
      </Stack>
      <Footer />
    </>
  );
}

function Count({ of }: { of: number }): ReactNode {
  return (
    <Badge color="yellow" radius="xl" px={7}>
      {of}
      <VisuallyHidden> waiting</VisuallyHidden>
    </Badge>
  );
}

function Footer(): ReactNode {
  // Without `keepTransitions` Mantine writes a <style> element.
  const { colorScheme, setColorScheme } = useMantineColorScheme({ keepTransitions: true });
  const leave = useAction(signOut);
  return (
    <Group justify="space-between" px={6}>
      <Group gap={2} role="group" aria-label="Theme">
        {SCHEMES.map(([scheme, label, Icon]) => (
          <Tooltip key={scheme} label={label}>
            <ActionIcon
              color="gray"
              variant={scheme === colorScheme ? 'light' : 'subtle'}
              aria-label={label}
              aria-pressed={scheme === colorScheme}
              onClick={() => setColorScheme(scheme)}
            >
              <Icon />
            </ActionIcon>
          </Tooltip>
        ))}
      </Group>
      <Tooltip label="Sign out">
        <ActionIcon color="gray" variant="subtle" aria-label="Sign out" onClick={() => leave.mutate()}>
          <LogOut />
        </ActionIcon>
      </Tooltip>
    </Group>
  );
}
