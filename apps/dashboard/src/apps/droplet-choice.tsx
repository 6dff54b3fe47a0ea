import { Badge, Checkbox, Group, Radio, Stack, Text } from '@mantine/core';
import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Droplet, Rights } from '#client';
import { loginName, useDroplets, useLogins } from '../api/shared.js';
import { counted } from '../format.js';
import { Loaded } from '../ui/states.js';
import { Hint } from '../ui/text.js';

type Chosen = Rights['droplets'];

interface Props {
  value: Chosen;
  onChange: (droplets: Chosen) => void;
  /** Whether the app has the grant to build. */
  mayBuild: boolean;
  label?: string;
}

/** Which droplets an app gets. Unticking one of all holds the app to the rest. */
export function DropletChoice({ value, onChange, mayBuild, label = 'Droplets that it can use' }: Props): ReactNode {
  const droplets = useDroplets();
  // Those that are signed in come first, where a long list cannot hide them.
  const rank = ({ logins }: Droplet): number => (logins?.length ? 0 : 1);
  const installed = droplets.data?.toSorted((one, other) => rank(one) - rank(other)).map(({ id }) => id) ?? [];
  const ticked = value === 'all' ? installed : value;
  return (
    <Stack gap="xs">
      <Radio.Group
        label={label}
        value={value === 'all' ? 'all' : 'some'}
        onChange={(choice) => onChange(choice === 'all' ? 'all' : installed)}
      >
        <Group gap="6px 20px" mt={2}>
          <Radio value="all" label="All, and any new ones" />
          <Radio value="some" label="Only those that I tick" />
        </Group>
      </Radio.Group>
      <Loaded query={droplets}>
        {(items) => (
          <div className="choices" role="group" aria-label="Droplets">
            {[...new Set([...installed, ...ticked])].map((id) => (
              <Checkbox
                key={id}
                label={<DropletLabel id={id} droplet={items.find((droplet) => droplet.id === id)} />}
                checked={ticked.includes(id)}
                onChange={({ target }) =>
                  onChange(target.checked ? [...ticked, id] : ticked.filter((each) => each !== id))
                }
              />
            ))}
          </div>
        )}
      </Loaded>
      {mayBuild && value !== 'all' && <Hint>It can build tools only into these.</Hint>}
    </Stack>
  );
}

/** An app may be held to a droplet that it is yet to build. */
function DropletLabel({ id, droplet }: { id: string; droplet?: Droplet }): ReactNode {
  const about = !droplet ? 'not there yet' : droplet.enabled ? counted(droplet.tools.length, 'tool') : 'off';
  return (
    <Group component="span" gap="2px 8px">
      {droplet?.title ?? id}
      <Text span inherit c="dimmed">
        {about}
      </Text>
      <ActsAs logins={droplet?.logins} />
    </Group>
  );
}

/** Marks a droplet whose tools are signed in. */
export function ActsAs({ logins = [] }: { logins?: string[] }): ReactNode {
  const known = useLogins().data ?? [];
  return known
    .filter(({ id }) => logins.includes(id))
    .map((login) => (
      <Badge key={login.id} component="span" className="badge wrapping" color="yellow" leftSection={<KeyRound />}>
        Acts as {loginName(login)}
      </Badge>
    ));
}
