import { Button, CloseButton, Group, Text, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import type { NewField } from '#client';
import { typed } from '../ui/dialogs.js';
import { lineAt, type Scene } from './lines.js';
import { placeOf, WHOLE_PAGE } from './locate.js';
import { fieldAt } from './picks.js';
import { valueOfText } from './values.js';

const SAMPLE_ROWS = 3;

/** A field with the values that its column has in a few rows, the one that was pointed at first. */
function newFieldAt(box: number, name: string, scene: Scene): NewField {
  const { boxes, lines, locations } = scene;
  const type = fieldAt(box, boxes, []).type === 'number' ? 'number' : 'string';
  const own = lineAt(box, scene);
  const rows = [own, ...[...lines.keys()].filter((at) => at !== own)].flatMap((at) => {
    const place = locations[at]?.place;
    const isInColumn = (each: (typeof boxes)[number]): boolean =>
      placeOf(each) === place && each.cell?.column === boxes[box]!.cell?.column;
    const shown = at === own ? boxes[box] : place && place !== WHOLE_PAGE && boxes.find(isInColumn);
    return shown && lines[at]!.before ? { at, text: shown.text } : [];
  });
  const sample = rows.slice(0, SAMPLE_ROWS).sort((a, b) => a.at - b.at);
  return {
    name,
    type,
    sample: sample.map(({ at, text }) => ({ ...lines[at]!.before, [name]: valueOfText(text, name, type) })),
  };
}

interface Props {
  box: number;
  scene: Scene;
  isRecord: boolean;
  onUse: (line: number, field: string) => void;
  onAddRow: () => void;
  /** Absent unless the result is the example's, from which a tool is built again. */
  onAddField?: (field: () => NewField) => void;
  onClose: () => void;
}

/** What can be done with a value of the picture that the tool does not read. */
export function PointedValue({ box, scene, isRecord, onUse, onAddRow, onAddField, onClose }: Props): ReactNode {
  const line = isRecord ? 0 : lineAt(box, scene);
  const fields = [...scene.types.keys()];
  const { text } = scene.boxes[box]!;
  return (
    <Group gap="xs" align="flex-start" wrap="nowrap" onKeyDown={({ key }) => key === 'Escape' && onClose()}>
      <Group gap="xs" flex={1} miw={0}>
        <Text size="sm" lineClamp={2} maw="100%" role="status">
          “{text}” {line < 0 ? 'is in no row of the result.' : 'is not read. Use it for'}
        </Text>
        {line < 0 ? (
          <Button size="xs" variant="default" onClick={onAddRow}>
            Add its row as missing
          </Button>
        ) : (
          fields.map((field) => (
            <Button key={field} size="xs" variant="default" onClick={() => onUse(line, field)}>
              {field}
            </Button>
          ))
        )}
        {onAddField && scene.lines[lineAt(box, scene)]?.before && (
          <form
            onSubmit={(event) => {
              event.preventDefault();
              const name = typed(new FormData(event.currentTarget), 'name')?.trim() ?? '';
              onAddField(() => newFieldAt(box, name, scene));
            }}
          >
            <Group gap="xs">
              <Text size="sm">or as the new field</Text>
              <TextInput
                name="name"
                size="xs"
                w={130}
                aria-label="Name of the new field"
                required
                defaultValue={fieldAt(box, scene.boxes, fields).name}
              />
              <Button type="submit" size="xs" variant="default">
                Add the field
              </Button>
            </Group>
          </form>
        )}
      </Group>
      <CloseButton aria-label="Close" onClick={onClose} />
    </Group>
  );
}
