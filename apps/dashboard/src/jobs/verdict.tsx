import { Stack, Text } from '@mantine/core';
import { CircleCheck, CircleDashed, CircleHelp, CircleX, Lightbulb } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Job, Rejection } from '#client';
import { useVersion } from '../api/shared.js';
import { asSentence, STRATEGY_NAMES, withRowsInWords } from '../format.js';
import { Panel } from '../ui/page.js';
import { Hint, Marked } from '../ui/text.js';

const STRATEGIES = Object.entries(STRATEGY_NAMES);

/** Why each strategy passed or failed, and what is known of the tool that came of it. */
export function Verdict({ job }: { job: Job }): ReactNode {
  const { report } = job;
  const rejections = report?.rejections ?? job.error?.rejections ?? [];
  if (!report && rejections.length === 0) return null;
  return (
    <div className="columns">
      <Panel title="Strategies" lead="Cheapest first. The first that passes is used.">
        <Strategies job={job} rejections={rejections} />
      </Panel>
      {report && (
        <Panel title="What was checked">
          <Stack gap="xs">
            <Lines icon={<Lightbulb data-tone="gray" aria-label="Inferred" />} lines={report.inferred ?? []} />
            <Lines icon={<CircleCheck data-tone="green" aria-label="Proved" />} lines={report.proved} />
            {report.unproved.length > 0 && <Hint>Not proved</Hint>}
            <Lines icon={<CircleHelp data-tone="yellow" />} lines={report.unproved} />
          </Stack>
        </Panel>
      )}
    </div>
  );
}

function Lines({ icon, lines }: { icon: ReactNode; lines: string[] }): ReactNode {
  return lines.map((line, at) => (
    <Marked key={at} icon={icon}>
      {asSentence(withRowsInWords(line))}
    </Marked>
  ));
}

function Strategies({ job, rejections }: { job: Job; rejections: Rejection[] }): ReactNode {
  const published = useVersion(job.tool!, job.version);
  const winner = STRATEGIES.findIndex(([id]) => id === published.data?.strategy);

  const outcomeOf = (id: string, at: number): [icon: ReactNode, lines: string[]] => {
    if (at === winner) return [<CircleCheck data-tone="green" />, ['Passed every check, and answers the calls.']];
    const reasons = [...new Set(rejections.filter(({ strategy }) => strategy === id).map(({ reason }) => reason))];
    if (reasons.length > 0)
      return [<CircleX data-tone="red" />, reasons.map((reason) => `Failed: ${withRowsInWords(reason)}`)];
    const idle = <CircleDashed data-tone="gray" />;
    if (job.version && winner < 0) return [idle, []];
    if (winner < 0 || at < winner) return [idle, ['Nothing was found to try.']];
    const isFallback = id === 'browser_script' && published.data?.tool.fallback;
    return [idle, [isFallback ? 'Stands by, in case the recipe breaks.' : 'Not needed.']];
  };

  return (
    <Stack gap="sm">
      {STRATEGIES.map(([id, name], at) => {
        const [icon, lines] = outcomeOf(id, at);
        return (
          <Marked key={id} icon={icon}>
            <Text span inherit fw={550}>
              {name}
            </Text>
            {lines.map((line) => (
              <Hint key={line}>{line}</Hint>
            ))}
          </Marked>
        );
      })}
    </Stack>
  );
}
