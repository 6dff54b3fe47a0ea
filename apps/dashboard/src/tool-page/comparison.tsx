import { Accordion, Group, Stack, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Comparison, StepChange } from '#client';
import { asJson, inWords } from '../format.js';
import { Status } from '../ui/status.js';
import { Hint } from '../ui/text.js';
import { sideBySide } from './side-by-side.js';
import { describeStep } from '../tools/steps.js';

/** A heal learns these anew, so they differ every time and say little. */
const LEARNED = ['checks', 'examples'];

interface Difference {
  title: string;
  kind?: string;
  before?: unknown;
  after?: unknown;
}

export function ComparisonView({ comparison }: { comparison: Comparison }): ReactNode {
  const { from, to, steps, fallbackSteps, properties } = comparison;
  const ofSteps = (changes: StepChange[], word: string): Difference[] =>
    changes.map((change) => {
      const [action] = describeStep(change.kind === 'removed' ? change.before : change.after);
      return { ...change, title: `${word} ${change.index + 1}: ${action}` };
    });
  const ofProperties = (isLearned: boolean): Difference[] =>
    properties
      .filter(({ property }) => LEARNED.includes(property) === isLearned)
      .map((change) => ({ ...change, title: inWords(change.property) }));
  const main = [...ofSteps(steps, 'Step'), ...ofProperties(false)];
  const minor = [...ofSteps(fallbackSteps, 'Fallback step'), ...ofProperties(true)];
  const show = (differences: Difference[]): ReactNode => (
    <Stack gap="lg">
      {differences.map((difference, at) => (
        <DifferenceView key={at} difference={difference} from={from} to={to} />
      ))}
    </Stack>
  );

  if (main.length + minor.length === 0) return <Hint>These versions are the same.</Hint>;
  if (main.length === 0 || minor.length === 0) return show([...main, ...minor]);
  return (
    <>
      {show(main)}
      <Accordion variant="contained">
        <Accordion.Item value="minor" bg="transparent">
          <Accordion.Control fz="sm">Changes to the fallback and the checks ({minor.length})</Accordion.Control>
          <Accordion.Panel>{show(minor)}</Accordion.Panel>
        </Accordion.Item>
      </Accordion>
    </>
  );
}

function DifferenceView({ difference, from, to }: { difference: Difference; from: number; to: number }): ReactNode {
  const { title, kind } = difference;
  return (
    <div>
      <Group gap="xs" mb={8}>
        <Title order={3}>{title}</Title>
        {kind && <Status of={kind} />}
      </Group>
      <div className="scroller" tabIndex={0} role="group" aria-label={title}>
        <table className="diff">
          <thead>
            <tr>
              <th scope="col">Version {from}</th>
              <th scope="col">Version {to}</th>
            </tr>
          </thead>
          <tbody>
            {sideBySide(asJson(difference.before), asJson(difference.after)).map(({ before, after, isChanged }, at) => (
              <tr key={at}>
                <td>{isChanged && before !== undefined ? <del>{before}</del> : before}</td>
                <td>{isChanged && after !== undefined ? <ins>{after}</ins> : after}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </div>
  );
}
