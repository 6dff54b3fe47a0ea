import { Badge, Checkbox, Group, Progress, Stack, Text } from '@mantine/core';
import { CircleCheck, CircleX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Run, RunStep } from '#client';
import { useVersion } from '../api/shared.js';
import { StepLine } from '../tools/recipe-tab.js';
import { useToolLabel } from '../ui/tool-link.js';
import { Dialog } from '../ui/dialogs.js';
import { counted, duration } from '../format.js';
import { Problem } from '../ui/states.js';
import { CodeBlock, Hint, Marked } from '../ui/text.js';

export function RunDialog({ run, onClose }: { run: Run; onClose: () => void }): ReactNode {
  const toolLabel = useToolLabel();
  const [showsChecks, setShowsChecks] = useState(false);
  const checks = run.steps.filter(({ isCheck }) => isCheck).length;
  return (
    <Dialog title={`Run ${run.id} of “${toolLabel(run.tool)}”`} size="lg" onClose={onClose}>
      <Hint>
        {new Date(run.startedAt).toLocaleString()} · version {run.version} · {duration(run.durationMs)} in all
      </Hint>
      <Problem title="The call failed" error={run.error} tool={run.tool} />
      {run.steps.length > 0 ? (
        <ol className="plain-list divided" aria-label="Steps">
          {run.steps
            .filter(({ isCheck }) => showsChecks || !isCheck)
            .map((record, at) => (
              <li key={at}>
                <StepView run={run} record={record} />
              </li>
            ))}
        </ol>
      ) : (
        <Hint>It ran no step of a recipe.</Hint>
      )}
      {checks > 0 && (
        <Checkbox
          label={`Also show the ${counted(checks, 'step')} that checked the result`}
          checked={showsChecks}
          onChange={({ target }) => setShowsChecks(target.checked)}
        />
      )}
      {run.requestId && (
        <details>
          <Text component="summary" size="sm" c="dimmed" mb="xs">
            Find it in the log
          </Text>
          <CodeBlock label="Command">{`tooldrop logs ${run.requestId}`}</CodeBlock>
        </details>
      )}
    </Dialog>
  );
}

/** A run keeps no addresses or values, so its steps are described from the recipe. */
function StepView({ run, record }: { run: Run; record: RunStep }): ReactNode {
  const definition = useVersion(run.tool, record.version).data?.tool;
  const recipe = record.isFallback ? definition?.fallback : definition?.recipe;
  return (
    <Marked
      icon={
        record.hasFailed ? (
          <CircleX data-tone="red" aria-label="Failed" />
        ) : (
          <CircleCheck data-tone="green" aria-label="Done" />
        )
      }
    >
      <Stack gap={4}>
        {record.ops.map((op, offset) => {
          const index = record.index + offset;
          const step = recipe?.steps[index];
          return step?.op === op ? (
            <StepLine key={index} step={step} number={index + 1} />
          ) : (
            <div key={index}>{op}</div>
          );
        })}
        <Group gap="xs" mt={2}>
          <Progress.Root size={5} w={96} aria-hidden>
            <Progress.Section value={(100 * record.durationMs) / (run.durationMs || 1)} />
          </Progress.Root>
          <Text size="xs" c="dimmed">
            {duration(record.durationMs)} · {counted(record.requests, 'request')}
            {record.rows > 0 && ` · ${counted(record.rows, 'row')}`}
          </Text>
          {record.version !== run.version && <Badge color="gray">Version {record.version}</Badge>}
          {record.isFallback && <Badge color="yellow">Browser fallback</Badge>}
          {record.isCheck && <Badge color="gray">Checks the result</Badge>}
        </Group>
      </Stack>
    </Marked>
  );
}
