import { Code } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Tool } from '#client';
import { Choice } from '../ui/choice.js';
import { asJson } from '../format.js';
import { Panel } from '../ui/page.js';
import { CodeBlock, Hint, To } from '../ui/text.js';
import { fieldsOf } from '../tools/input.js';
import { useExamples } from '../tools/input-fields.js';
import { snippetsFor } from '../tools/snippets.js';

export function SnippetsTab({ tool }: { tool: Tool }): ReactNode {
  const [way, setWay] = useState('cURL');
  const required = fieldsOf(tool.inputSchema).filter(({ isRequired }) => isRequired);
  const input =
    useExamples(tool)?.[0] ?? Object.fromEntries(required.map(({ name, suggestion }) => [name, suggestion ?? '…']));
  const snippets = snippetsFor(location.origin, tool.name, input);
  return (
    <>
      <Panel title="Call it from anywhere">
        <Choice label="Language" options={Object.keys(snippets)} value={way} onChange={setWay} />
        <CodeBlock label={way}>{snippets[way]!}</CodeBlock>
        <Hint>
          {way === 'MCP' ? (
            <>
              An AI app sends this as <Code>tools/call</Code>. <To href="/settings/mcp">Connect an app</To>
            </>
          ) : (
            <>
              <Code>TOOLDROP_API_KEY</Code> is the operator’s key, or that of an approved app.
            </>
          )}
          {tool.needsApproval && ' The call answers with an approval, and runs once you have given it.'}
        </Hint>
      </Panel>
      <div className="columns">
        <Panel title="Input schema">
          <CodeBlock label="Input schema">{asJson(tool.inputSchema)}</CodeBlock>
        </Panel>
        {tool.outputSchema && (
          <Panel title="Output schema">
            <CodeBlock label="Output schema">{asJson(tool.outputSchema)}</CodeBlock>
          </Panel>
        )}
      </div>
    </>
  );
}
