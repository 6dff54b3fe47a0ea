import { Accordion, Code, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Step, ToolDetails } from '#client';
import { loginName, useLogins } from '../api/shared.js';
import { asJson, strategyName } from '../format.js';
import { Panel } from '../ui/page.js';
import { CodeBlock, Facts } from '../ui/text.js';
import { describeStep } from './steps.js';

export function RecipeTab({ tool }: { tool: ToolDetails }): ReactNode {
  const login = useLogins().data?.find(({ id }) => id === tool.login);
  return (
    <>
      <Panel title="Recipe" lead="What a call does. It is data, and no model takes part.">
        <Facts
          of={{
            Strategy: strategyName(tool.strategy),
            'May ask': tool.origins?.join('\n'),
            'Signs in as': login && loginName(login),
          }}
        />
        <Steps name="recipe" steps={tool.recipe?.steps ?? []} />
      </Panel>
      {tool.fallback && (
        <Panel title="Fallback" lead="If the recipe fails, a browser answers while the tool is healed.">
          <Steps name="fallback" steps={tool.fallback.steps} />
        </Panel>
      )}
    </>
  );
}

function Steps({ name, steps }: { name: string; steps: Step[] }): ReactNode {
  return (
    <Accordion multiple variant="contained">
      {steps.map((step, at) => (
        <Accordion.Item key={at} value={String(at)} bg="transparent">
          <Accordion.Control>
            <StepLine step={step} number={at + 1} />
          </Accordion.Control>
          <Accordion.Panel>
            <CodeBlock label={`Step ${at + 1} of the ${name}`}>{asJson(step)}</CodeBlock>
          </Accordion.Panel>
        </Accordion.Item>
      ))}
    </Accordion>
  );
}

export function StepLine({ step, number }: { step: Step; number: number }): ReactNode {
  const [action, detail] = describeStep(step);
  return (
    <Text span size="sm" display="block" style={{ overflowWrap: 'anywhere' }}>
      <Text span inherit c="dimmed" mr={6}>
        {number}.
      </Text>{' '}
      {action} {detail && <Code>{detail}</Code>}
    </Text>
  );
}
