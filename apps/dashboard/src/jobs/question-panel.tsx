import { Box, Button, Group, Radio, Stack, Text, TextInput } from '@mantine/core';
import { type ReactNode, useMemo, useState } from 'react';
import { countOfRows, type Question, type QuestionOption, tellingFields, tellingRows } from '#client';
import { useAction } from '../api/queries.js';
import { api } from '../api/session.js';
import { inputInWords } from '../pointing/changed-rows.js';
import { doubtIn } from '../pointing/doubt.js';
import { NoPicture, PictureView, Swatch } from '../pointing/picture-view.js';
import { usePicture } from '../pointing/use-picture.js';
import { Panel } from '../ui/page.js';
import { RowsTable } from '../ui/rows-table.js';
import { Problem } from '../ui/states.js';
import { CodeBlock, Hint, When } from '../ui/text.js';

const ROWS_SHOWN = 5;
const ROWS_BESIDE_PICTURE = 2;
/** For those who read only the label. Here the table shows it. */
const ROWS_IN_LABEL = / \(\d+ rows?(, such as .*)?\)$/s;

interface OptionProps {
  option: QuestionOption;
  options: QuestionOption[];
  /** What it makes of the row that is marked in the picture. */
  outcome?: string;
}

function Option({ option, options, outcome }: OptionProps): ReactNode {
  const at = options.indexOf(option);
  const rows = tellingRows(option, options).slice(0, outcome ? ROWS_BESIDE_PICTURE : ROWS_SHOWN);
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
      {outcome && (
        <Group gap="xs" wrap="nowrap" mt="xs">
          <Swatch hue={at}>{at + 1}</Swatch>
          <Text size="sm" miw={0}>
            {outcome}
          </Text>
        </Group>
      )}
      {rows.length > 0 && <RowsTable label={`Rows of: ${label}`} rows={rows} marked={tellingFields(options)} />}
    </div>
  );
}

export function QuestionPanel({ jobId, question }: { jobId: string; question: Question }): ReactNode {
  const [answer, setAnswer] = useState('');
  const reply = useAction(() => api.jobs.answer(jobId, question.id, answer.trim()), {
    showsError: true,
  });
  const { options } = question;
  const hasRows = options?.some(({ rows }) => rows?.length);
  const query = usePicture(hasRows ? ['question', jobId, question.id] : undefined, (pictures) => pictures.ofJob(jobId));
  const picture = query.data;
  // A job is read again and again, but a question stays as it was asked.
  const [readings] = useState(() => options?.map(({ rows }) => rows) ?? []);
  const doubt = useMemo(() => (picture ? doubtIn(readings, picture.boxes) : undefined), [picture, readings]);
  const point = (box: number): void => setAnswer(options?.[doubt?.readingAt.get(box) ?? -1]?.id ?? answer);
  const beside =
    picture && doubt ? (
      <PictureView picture={picture} {...doubt} onPoint={point} />
    ) : (
      (query.isFetching || query.error) && <NoPicture query={query} />
    );

  return (
    <Panel title="A question for you">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          reply.mutate();
        }}
      >
        <Stack>
          {options ? (
            <Radio.Group
              label={question.text}
              description={inputInWords(question.input ?? {})}
              size="md"
              value={answer}
              onChange={setAnswer}
            >
              <Box className={beside ? 'beside asking' : undefined} mt="sm">
                <Stack gap="xs">
                  {options.map((option, at) => (
                    <Option key={option.id} option={option} options={options} outcome={doubt?.outcomes[at]} />
                  ))}
                </Stack>
                {beside}
              </Box>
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
