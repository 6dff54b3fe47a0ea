import { Alert, Badge, Group, Loader, Switch } from '@mantine/core';
import { PowerOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { HealthReport, Tool, ToolFailure } from '#client';
import { useHasRole } from '../api/me.js';
import { useAction } from '../api/queries.js';
import { api } from '../api/session.js';
import { isOn, useFailures } from '../api/shared.js';
import { For } from '../ui/for-role.js';
import { fromNow } from '../format.js';
import { ActButton, StepLink } from '../ui/next-step.js';
import { Problem } from '../ui/states.js';
import { Status } from '../ui/status.js';

function useFailure({ name }: Tool): ToolFailure | undefined {
  return useFailures().data?.find(({ tool }) => tool === name);
}

export function ToolBadges({ tool }: { tool: Tool }): ReactNode {
  const isFailing = useFailure(tool) && tool.health !== 'degraded' && tool.health !== 'healing';
  return (
    <>
      <Status of={!isOn(tool) ? 'off' : isFailing ? 'failing' : tool.health} />
      {tool.isDestructive ? (
        <Badge color="red">Destructive</Badge>
      ) : (
        tool.needsApproval && <Badge color="yellow">Writes</Badge>
      )}
      {tool.isPinned && <Badge color="gray">Pinned</Badge>}
    </>
  );
}

export function ToolSwitch({ tool, isLabelled }: { tool: Tool; isLabelled?: boolean }): ReactNode {
  const toggle = useAction((enabled: boolean) => api.tools.setEnabled(tool.name, enabled));
  if (!useHasRole('admin')) return null;
  return (
    <Switch
      {...(isLabelled ? { label: 'On' } : { 'aria-label': tool.title })}
      labelPosition="left"
      title="Switch this tool on or off"
      size="md"
      withThumbIndicator={false}
      checked={toggle.isPending ? toggle.variables : tool.enabled}
      onChange={({ target }) => toggle.mutate(target.checked)}
    />
  );
}

interface NoticeProps {
  tool: Tool;
  health?: HealthReport;
  /** Leaves a failed call to the form that shows its own. */
  skipsCalls: boolean;
  /** Of the failure that this form shows now. */
  shownCode?: string;
}

/** Why the tool does not work, if it does not. */
export function ToolNotice(props: NoticeProps): ReactNode {
  const { tool, health: { health, problem, lastHeal } = {}, skipsCalls, shownCode } = props;
  const failure = useFailure(tool);
  if (!isOn(tool)) return <SwitchedOff tool={tool} />;
  const heal = lastHeal && (
    <StepLink href={`/jobs/${lastHeal.id}`}>{lastHeal.endedAt ? 'See the last heal' : 'Follow the heal'}</StepLink>
  );
  if (health === 'healing') {
    return (
      <Alert icon={<Loader size={16} />} title="This tool is being healed">
        {heal}
      </Alert>
    );
  }
  if (problem) {
    return (
      <Problem
        title="This tool needs mending"
        error={problem.code === shownCode ? 'The failed call below has the cause.' : problem}
        tool={tool.name}
      >
        {problem.code !== 'signed_out' && heal}
      </Problem>
    );
  }
  if (!failure || (skipsCalls && failure.during === 'call')) return null;
  return (
    <Problem
      title={`Its last ${failure.during} failed ${fromNow(failure.at)}`}
      error={failure.error}
      tool={tool.name}
    />
  );
}

function SwitchedOff({ tool: { name, droplet, enabled } }: { tool: Tool }): ReactNode {
  const switchOn = (): Promise<unknown> =>
    enabled ? api.droplets.setEnabled(droplet, true) : api.tools.setEnabled(name, true);
  return (
    <Alert color="yellow" icon={<PowerOff />} title={`${enabled ? 'Its droplet' : 'This tool'} is switched off`}>
      No app, program or watch can call it.
      <For only={enabled ? 'member' : 'admin'}>
        <Group mt="sm">
          <ActButton act={switchOn}>Switch it on</ActButton>
        </Group>
      </For>
    </Alert>
  );
}
