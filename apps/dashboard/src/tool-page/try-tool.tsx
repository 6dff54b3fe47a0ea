import { Button, Group, Stack, TextInput } from '@mantine/core';
import { Play } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { ApiError, type Json, type JsonObject, type Tool } from '#client';
import { useHasRole } from '../api/me.js';
import { useAction, useList } from '../api/queries.js';
import { api } from '../api/session.js';
import { LiveApproval } from '../approvals/approval-card.js';
import { isCorrectable } from '../pointing/correctable-rows.js';
import { FailedReading } from '../pointing/failed-reading.js';
import { Readings } from '../pointing/readings.js';
import { typed } from '../ui/dialogs.js';
import { Panel } from '../ui/page.js';
import { Problem } from '../ui/states.js';
import { Hint } from '../ui/text.js';
import { fieldsOf, filesIn, readInput } from '../tools/input.js';
import { InputFields, useExamples } from '../tools/input-fields.js';
import { keepTyped, lastTyped } from '../tools/last-input.js';
import { ResultPanel } from '../tools/result-panel.js';

interface Props {
  tool: Tool;
  onCall?: () => void;
  /** Told the code of the failure that the form shows, and when it shows none. */
  onFault?: (code: string | undefined) => void;
}

export function TryTool({ tool, onCall, onFault }: Props): ReactNode {
  const [last] = useState(() => lastTyped(tool.name));
  const form = useRef<HTMLFormElement>(null);
  const examples = useExamples(tool);
  // What is typed stays when a heal brings a new version.
  const [firstExamples, setFirstExamples] = useState(examples);
  if (examples && !firstExamples) setFirstExamples(examples);

  const stop = useRef<AbortController>(null);
  const call = useAction(
    async (values: FormData) => {
      onCall?.();
      const limit = typed(values, 'limit');
      const body = { input: readInput(fieldsOf(tool.inputSchema), values), limit: limit ? Number(limit) : undefined };
      stop.current = new AbortController();
      const client = api.with({ signal: stop.current.signal });
      for (const [name, file] of filesIn(fieldsOf(tool.inputSchema), values))
        body.input[name] = await client.files.add(file.name, file);
      return client.tools.run<Json>(tool.name, body);
    },
    // A write that has been asked for must not stand ready to be sent again.
    { showsError: true, onDone: () => tool.needsApproval && keepTyped(tool.name, undefined) },
  );
  const isList = tool.outputSchema?.type === 'array' && !tool.needsApproval;
  const isSentAtOnce = useIsSentAtOnce(tool);
  const fault = call.error instanceof ApiError ? call.error : undefined;
  useEffect(() => {
    onFault?.(fault?.code);
    return () => onFault?.(undefined);
  }, [fault?.code, onFault]);
  const isBuilder = useHasRole('builder');
  const readings = isBuilder ? fault?.readings : undefined;
  // Not while a heal is at it, whose version would make the correction come too late.
  const needsRow =
    isBuilder && !readings && ['correct', 'heal'].includes(fault?.remedy?.action ?? '') && isCorrectable(tool);
  const sentInput = (): JsonObject => readInput(fieldsOf(tool.inputSchema), call.variables!) as JsonObject;

  return (
    <>
      <Panel>
        <form
          ref={form}
          onChange={({ currentTarget }) => keepTyped(tool.name, new FormData(currentTarget))}
          onSubmit={(event) => {
            event.preventDefault();
            call.mutate(new FormData(event.currentTarget));
          }}
        >
          <Stack>
            <InputFields tool={tool} examples={firstExamples} typed={last} />
            <Group gap="sm">
              <Button
                type="submit"
                leftSection={<Play />}
                loading={call.isPending}
                disabled={isSentAtOnce === undefined}
              >
                {isSentAtOnce ? 'Send' : tool.needsApproval ? 'Preview' : 'Run'}
              </Button>
              {isList && (
                <TextInput
                  name="limit"
                  type="number"
                  min={1}
                  w={120}
                  aria-label="Row limit"
                  placeholder="All rows"
                  defaultValue={last?.limit}
                />
              )}
              {tool.needsApproval && (
                <Hint>
                  {isSentAtOnce
                    ? 'This tool is approved in advance, so the call is sent at once.'
                    : 'Nothing is sent until it is approved.'}
                </Hint>
              )}
              {call.isPending && !tool.needsApproval && (
                <Button variant="subtle" color="gray" onClick={() => stop.current?.abort()}>
                  Stop
                </Button>
              )}
            </Group>
          </Stack>
        </form>
      </Panel>
      {!stop.current?.signal.aborted && !readings && (
        <Problem
          title="The call failed"
          error={call.error}
          tool={tool.name}
          onRetry={() => form.current?.requestSubmit()}
        />
      )}
      {call.data &&
        ('approval' in call.data ? (
          <LiveApproval key={call.data.approval.id} approval={call.data.approval} />
        ) : (
          <ResultPanel tool={tool.name} answer={call.data} call={{ tool, input: sentInput() }} />
        ))}
      {needsRow && <FailedReading tool={tool} input={sentInput()} />}
      {readings && <Readings tool={tool.name} readings={readings} />}
    </>
  );
}

/** Whether a standing approval covers a person's own calls. Undefined while that is not known. */
function useIsSentAtOnce({ name, needsApproval }: Tool): boolean | undefined {
  const standing = useList(needsApproval ? ['standing approvals', name] : undefined, () =>
    api.standingApprovals.list({ tool: name }),
  ).data;
  return needsApproval ? standing?.some(({ status, client }) => status === 'active' && !client) : false;
}
