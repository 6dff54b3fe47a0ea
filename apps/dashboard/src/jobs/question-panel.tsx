import { Button, Group, Radio, Stack, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { countOfRows, type Question, type QuestionOption, tellingFields, tellingRows } from '#client';
import { useAction } from '../api/queries.js';
import { api } from '../api/session.js';
import { Panel } from '../ui/page.js';
import { RowsTable } from '../ui/rows-table.js';
import { Problem } from '../ui/states.js';
import { CodeBlock, Hint, When } from '../ui/text.js';

const ROWS_SHOWN = 5;
/** For those who read only the label. Here the table shows it. */
const ROWS_IN_LABEL = / \(\d+ rows?(, such as .*)?\)$/s;

function Option({ option, options }: { option: QuestionOption; options: QuestionOption[] }): ReactNode {
  const rows = tellingRows(option, options).slice(0, ROWS_SHOWN);
  const isPart = rows.length < (option.rowCount ?? option.rows?.length ?? 0);
  const label = option.rows ? option.label.replace(ROWS_IN_LABEL, '') : option.label;
  return (
    <div className="option">
      <Radio
        value={option.id}
        label={label}
        description={option.rows && `Gives ${countOfRows(option)}${isPart ? ', among them these' : ''}`}
        size="sm"
        styles={{ label: { overflowWrap: 'anywhere' } }}
      />
      {rows.length > 0 && <RowsTable label={`Rows of: ${label}`} rows={rows} marked={tellingFields(options)} />}
    </div>
  );
}

export function QuestionPanel({ jobId, question }: { jobId: string; question: Question }): ReactNode {
  const [answer, setAnswer] = useState('');
  const reply = useAction(() => api.jobs.answer(jobId, question.id, answer.trim()), {
    showsError: true,
  });
  return (
    <Panel title="A question for you">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          reply.mutate();
        }}
      >
        <Stack>
          {question.options ? (
            <Radio.Group label={question.text} size="md" value={answer} onChange={setAnswer}>
              <Stack gap="xs" mt="sm">
                {Object.keys(question.input ?? {}).length > 0 && (
                  <Hint>For the input {JSON.stringify(question.input)}</Hint>
                )}
                {question.options.map((option, _, options) => (
                  <Option key={option.id} option={option} options={options} />
                ))}
              </Stack>
            </Radio.Group>
          ) : (
            <TextInput
              label={question.text}
              autoComplete="one-time-code"
              value={answer}
              onChange={({ target }) => setAnswer(target.value)}
            />
          )}
          {question.evidence && (
            <Stack gap={6}>
              <Hint>What the page shows</Hint>
              <CodeBlock label="What the page shows">{question.evidence}</CodeBlock>
            </Stack>
          )}
          <Problem error={reply.error} />
          <Group>
            <Button type="submit" disabled={answer.trim() === ''} loading={reply.isPending}>
              Answer
            </Button>
            <Hint>
              Expires <When time={question.expiresAt} />
            </Hint>
          </Group>
        </Stack>
      </form>
    </Panel>
  );
}
