import { Button, Code, Text } from '@mantine/core';
import { Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { ChainStep } from '#client';
import { ToolLink } from '../ui/tool-link.js';
import { asText, valuesInWords } from '../format.js';
import { For } from '../ui/for-role.js';
import { Panel } from '../ui/page.js';
import { Facts } from '../ui/text.js';
import { IF_NONE_NAMES } from './steps.js';

export function ChainTab({ name, steps }: { name: string; steps: ChainStep[] }): ReactNode {
  const edit = (
    <For only="builder">
      <Button component={Link} href={`/chain/${name}`} variant="default" size="xs" leftSection={<Pencil />}>
        Change
      </Button>
    </For>
  );
  return (
    <Panel title="Steps" lead="The first tool is called once, and each later one for every row so far." actions={edit}>
      <div className="divided">
        {steps.map(({ tool, input = {}, patterns = {}, fields = {}, ifNone }, at) => (
          <div key={at}>
            <Text mb="xs">
              {at + 1}. <ToolLink name={tool} />
            </Text>
            <Facts
              of={{
                Input: Object.entries(input).map(([key, value]) => (
                  <div key={key}>
                    {key}: <Code>{asText(value)}</Code>
                  </div>
                )),
                'Only the part that fits': Object.keys(patterns).length > 0 && valuesInWords(patterns),
                Adds: Object.keys(fields).join(', '),
                'If it has nothing': ifNone && IF_NONE_NAMES[ifNone],
              }}
            />
          </div>
        ))}
      </div>
    </Panel>
  );
}
