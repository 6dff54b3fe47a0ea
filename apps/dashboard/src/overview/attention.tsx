import { Group } from '@mantine/core';
import { CircleAlert, CircleCheck, CircleHelp } from 'lucide-react';
import type { ReactNode } from 'react';
import { causeOf } from '../ui/cause.js';
import { faultOf } from '../format.js';
import { NextStep } from '../ui/next-step.js';
import { Panel } from '../ui/page.js';
import { Loaded } from '../ui/states.js';
import { Hint, Marked, To } from '../ui/text.js';
import { type Concern, useBroken, useWaitingForYou } from './concerns.js';

export function Attention(): ReactNode {
  const [broken, waiting] = [useBroken(), useWaitingForYou()];
  if (broken.concerns.length + waiting.concerns.length === 0) {
    // All is well only once all is known.
    const sources = [...broken.sources, ...waiting.sources];
    return (
      <Panel>
        <Loaded<unknown> query={sources.find(({ data }) => !data) ?? sources[0]!}>
          {() => <Marked icon={<CircleCheck data-tone="green" />}>Nothing needs your attention.</Marked>}
        </Loaded>
      </Panel>
    );
  }
  return (
    <Panel title="Needs your attention">
      <ul className="plain-list divided">
        {broken.concerns.map((concern, at) => (
          <Line key={at} concern={concern} icon={<CircleAlert data-tone="red" aria-label="Broken" />} />
        ))}
        {waiting.concerns.map((concern, at) => (
          <Line key={at} concern={concern} icon={<CircleHelp data-tone="yellow" aria-label="Waiting" />} />
        ))}
      </ul>
    </Panel>
  );
}

function Line({ concern: { href, text, cause, tool }, icon }: { concern: Concern; icon: ReactNode }): ReactNode {
  return (
    <li>
      <Marked icon={icon}>
        <Group gap="xs">
          <div className="grow">
            <To href={href}>{text}</To>
            {cause && <Hint>{causeOf(cause)}</Hint>}
          </div>
          <NextStep fault={faultOf(cause)} tool={tool} />
        </Group>
      </Marked>
    </li>
  );
}
