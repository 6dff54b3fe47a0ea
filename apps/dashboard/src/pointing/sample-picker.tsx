import { Button, Group, SegmentedControl, Stack } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Box, Picture, Row } from '#client';
import { Problem } from '../ui/states.js';
import { Hint } from '../ui/text.js';
import { placeOf, placesIn } from './locate.js';
import { PickedFieldCard } from './picked-field.js';
import {
  columnOf,
  fieldAt,
  NO_PICKS,
  type PickedField,
  type Picks,
  sampleOf,
  sampleRowsOf,
  textsOf,
  withPick,
} from './picks.js';
import { type Mark, type Marking, PictureView } from './picture-view.js';

const SHAPES = { list: 'A list of rows', record: 'One record' };

function markingOf(picks: Picks, rows: number[], boxes: Box[]): Marking {
  const columns = picks.fields.map((field) => columnOf(field, picks, boxes));
  const marks = new Map<number, Mark>();
  for (const [hue, column] of columns.entries()) {
    for (const [at, box] of [...column.values()].entries())
      marks.set(box, { hue, tag: at === 0 ? picks.fields[hue]!.name : undefined });
  }
  const places = placesIn(boxes);
  const sampled = rows.flatMap((row) =>
    row < 0 ? [] : (columns.map((each) => each.get(row)).find((box) => box !== undefined) ?? []),
  );
  return { marks, bands: sampled.map((box) => ({ boxes: places.get(placeOf(boxes[box]!)!)! })) };
}

/** Makes a sample of the values that are clicked in a picture. */
export function SamplePicker({
  picture,
  onPicked,
}: {
  picture: Picture;
  onPicked: (sample: Row | Row[]) => void;
}): ReactNode {
  const { boxes } = picture;
  const [picks, setPicks] = useState(NO_PICKS);
  const [aimed, setAimed] = useState<number>();
  const [fault, setFault] = useState<unknown>();
  const { fields } = picks;
  const rows = sampleRowsOf(picks, boxes);

  const update = (next: Picks): void => {
    setPicks(next);
    setAimed(undefined);
    setFault(undefined);
  };
  const change = (at: number, changes: Partial<PickedField>): void =>
    update({ ...picks, fields: fields.with(at, { ...fields[at]!, ...changes }) });
  const point = (box: number): void =>
    aimed === undefined
      ? update(withPick(picks, box, boxes))
      : change(aimed, { ...fieldAt(box, boxes, []), name: fields[aimed]!.name });
  const finish = (): void => {
    try {
      onPicked(sampleOf(picks, boxes));
    } catch (error) {
      setFault(error);
    }
  };

  return (
    <div className="picker">
      <PictureView picture={picture} {...markingOf(picks, rows, boxes)} onPoint={point} />
      <Stack gap="xs">
        <div role="status">
          <Hint>
            {aimed !== undefined
              ? `Click the value for “${fields[aimed]!.name}”.`
              : fields.length === 0
                ? 'Click each value that you want, in one row. The other rows follow. With the keyboard, use the arrows and Enter.'
                : 'Click more values, or mend these. Of a longer text, delete what you do not want.'}
          </Hint>
        </div>
        {fields.length > 0 && (
          <SegmentedControl
            size="xs"
            aria-label="The tool returns"
            data={Object.values(SHAPES)}
            value={picks.isRecord ? SHAPES.record : SHAPES.list}
            onChange={(shape) => update({ ...picks, isRecord: shape === SHAPES.record })}
          />
        )}
        {fields.map((field, at) => (
          <PickedFieldCard
            key={at}
            field={field}
            at={at}
            rows={rows}
            texts={textsOf(field, rows, picks, boxes)}
            hasLink={boxes[field.box]!.link !== undefined}
            isAimed={aimed === at}
            onAim={() => setAimed(aimed === at ? undefined : at)}
            onChange={(changes) => change(at, changes)}
            onRemove={() => update({ ...picks, fields: fields.toSpliced(at, 1) })}
          />
        ))}
        <Problem error={fault} />
        <Group className="picker-end">
          <Button fullWidth disabled={fields.length === 0} onClick={finish}>
            Use as the sample
          </Button>
        </Group>
      </Stack>
    </div>
  );
}
