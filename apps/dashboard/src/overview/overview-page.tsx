import { Button, Stack } from '@mantine/core';
import { CircleAlert, CircleCheck, CircleHelp, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useList } from '../api/queries.js';
import { api } from '../api/session.js';
import { loginName, useApps, useLogins, useTools, useWaiting } from '../api/shared.js';
import { JOB_NAMES } from '../jobs/job.js';
import { RunsPanel } from '../runs/runs-panel.js';
import { StatisticsPanel } from '../runs/statistics-panel.js';
import { toolLabel } from '../tools/tool-link.js';
import { counted } from '../ui/format.js';
import { Page, Panel } from '../ui/page.js';
import { Loaded } from '../ui/states.js';
import { Marked, To } from '../ui/text.js';
import { watchName } from '../watches/watch.js';

export function OverviewPage(): ReactNode {
  return (
    <Page
      title="Overview"
      actions={
        <Button component={Link} href="/build" leftSection={<Plus />}>
          Build a tool
        </Button>
      }
    >
      <Attention />
      <StatisticsPanel />
      <RunsPanel />
    </Page>
  );
}

type Line = [href: string, text: string];

function Attention(): ReactNode {
  const { approvals, requests, jobs } = useWaiting();
  const [apps, tools, logins, watches] = [
    useApps(),
    useTools(),
    useLogins(),
    useList(['all watches'], () => api.watches.list({ limit: 500 })),
  ];
  const calls = approvals.data?.length;
  const asked: Line[] = [
    ...(calls ? [['/approvals', `${counted(calls, 'call')} to approve`] as Line] : []),
    ...(requests.data ?? []).map(({ name }): Line => ['/approvals', `“${name}” asks to connect`]),
    ...(apps.data ?? [])
      .filter(({ isPaused }) => isPaused)
      .map(({ name }): Line => ['/settings/mcp', `“${name}” is paused since the restore`]),
    ...(logins.data ?? [])
      .filter(({ status }) => status === 'paused')
      .map((login): Line => ['/logins', `The login ${loginName(login)} is paused since the restore`]),
    ...(jobs.data ?? []).map(({ id, kind, tool }): Line => [
      `/jobs/${id}`,
      `${JOB_NAMES[kind]}${tool ? ` of ${toolLabel(tool)}` : ''} has a question`,
    ]),
  ];
  const broken: Line[] = [
    ...(tools.data ?? [])
      .filter(({ health }) => health === 'degraded')
      .map(({ name }): Line => [`/tools/${name}`, `${toolLabel(name)} is degraded`]),
    ...(watches.data ?? [])
      .filter(({ status }) => status === 'failing')
      .map((watch): Line => [`/watches/${watch.id}`, `The watch “${watchName(watch)}” is failing`]),
    ...(logins.data ?? [])
      .filter(({ problem }) => problem)
      .map((login): Line => ['/logins', `The login ${loginName(login)} does not work`]),
  ];
  const show = (lines: Line[], icon: ReactNode): ReactNode =>
    lines.map(([href, text], at) => (
      <Marked key={at} icon={icon}>
        <To href={href}>{text}</To>
      </Marked>
    ));

  if (asked.length + broken.length === 0) {
    // All is well only once all is known.
    const unknown = [approvals, requests, jobs, apps, tools, logins, watches].find(({ data }) => !data);
    return (
      <Panel>
        <Loaded<unknown> query={unknown ?? tools}>
          {() => <Marked icon={<CircleCheck data-tone="green" />}>Nothing needs your attention.</Marked>}
        </Loaded>
      </Panel>
    );
  }
  return (
    <Panel title="Needs your attention">
      <Stack gap="xs">
        {show(asked, <CircleHelp data-tone="yellow" />)}
        {show(broken, <CircleAlert data-tone="red" />)}
      </Stack>
    </Panel>
  );
}
