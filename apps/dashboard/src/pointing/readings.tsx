import { Button, Group, Stack, Text } from '@mantine/core';
import { type ReactNode, useMemo, useState } from 'react';
import type { Reading } from '#client';
import { api } from '../api/session.js';
import { asText } from '../format.js';
import { WRONG_TOOL_HELP } from '../ui/next-step.js';
import { Panel } from '../ui/page.js';
import { RowsTable } from '../ui/rows-table.js';
import { Hint, To } from '../ui/text.js';
import { doubtIn, otherReading } from './doubt.js';
import { NoPicture, PictureView, Swatch } from './picture-view.js';
import { useChange } from './use-change.js';
import { LAST_POSITION, usePicture } from './use-picture.js';

/** The two readings of a call that ended as `ambiguous`, each with the button that teaches it to the tool. */
export function Readings({ tool, readings }: { tool: string; readings: Reading[] }): ReactNode {
  const {
    field,
    correction: { input },
  } = readings[0]!;
  const change = useChange(tool);
  const [position, setPosition] = useState(1);
  const [pointed, setPointed] = useState<number>();
  const [own, setOwn] = useState<Reading>();
  const query = usePicture([tool, input, position], (pictures) => pictures.ofCall(tool, { input, position }));
  const picture = query.data;
  const doubt = useMemo(
    () =>
      picture &&
      doubtIn(
        readings.map(({ correction }) => correction.rows),
        picture.boxes,
      ),
    [picture, readings],
  );
  const point = (box: number): void => {
    const known = doubt?.readingAt.get(box);
    const isInRow = doubt?.bands.some(({ boxes }) => boxes.length === 0 || boxes.includes(box));
    const other = known === undefined && isInRow ? otherReading(readings, picture!.boxes[box]!.text) : undefined;
    setOwn(other);
    setPointed(other ? readings.length : known);
  };

  return (
    <Panel
      title={`Which is the “${field}”?`}
      lead="The page can be read in two ways, so the call gave no answer. Choose one, and the tool reads every row like that."
    >
      <div className="beside asking">
        <Stack gap="xs">
          {(own ? [...readings, own] : readings).map(({ value, correction }, at) => (
            <Stack key={at} gap="xs" className="option" data-is-pointed={pointed === at || undefined}>
              <Group gap="xs" wrap="nowrap">
                <Swatch hue={at}>{at + 1}</Swatch>
                <Text fw={600} flex={1} miw={0}>
                  {asText(value) || 'Nothing'}
                </Text>
                <Button
                  size="xs"
                  flex="none"
                  aria-label={`This is right: ${asText(value) || 'nothing'}`}
                  disabled={change.isBusy}
                  onClick={() => change.start(() => api.tools.correct(tool, correction))}
                >
                  This is right
                </Button>
              </Group>
              {correction.rows && <RowsTable label={`Reading ${at + 1}`} rows={correction.rows} marked={[field]} />}
            </Stack>
          ))}
          <Hint>
            {doubt && 'Is it neither? Click the right value in the marked row. '}
            <To href={WRONG_TOOL_HELP}>My tool is wrong</To>
          </Hint>
          {change.progress}
          {change.failure}
        </Stack>
        <Stack gap="xs">
          {picture && !doubt && position === 1 && (
            <Button size="xs" variant="light" onClick={() => setPosition(LAST_POSITION)}>
              Find the row on a later page
            </Button>
          )}
          {picture ? (
            <PictureView
              key={picture.takenAt}
              picture={picture}
              {...(doubt ?? { marks: new Map(), bands: [] })}
              onPoint={point}
            />
          ) : (
            <NoPicture query={query} />
          )}
        </Stack>
      </div>
    </Panel>
  );
}
