import { ActionIcon, Group, NativeSelect, Stack, TextInput, Tooltip } from '@mantine/core';
import { Crosshair, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PickedField } from './picks.js';
import { Swatch } from './picture-view.js';

const TYPES = [
  { value: 'string', label: 'Text' },
  { value: 'number', label: 'Number' },
  { value: 'link', label: 'Its link' },
];

interface Props {
  field: PickedField;
  at: number;
  /** The page's rows that make the sample, and the field's text in each. */
  rows: number[];
  texts: string[];
  hasLink: boolean;
  /** The next click in the picture replaces it. */
  isAimed: boolean;
  onAim: () => void;
  onChange: (changes: Partial<PickedField>) => void;
  onRemove: () => void;
}

export function PickedFieldCard({
  field,
  at,
  rows,
  texts,
  hasLink,
  isAimed,
  onAim,
  onChange,
  onRemove,
}: Props): ReactNode {
  const which = `field ${at + 1}`;
  return (
    <Stack gap={4} className="option" p="xs">
      <Group gap={6} wrap="nowrap">
        <Swatch hue={at} />
        <TextInput
          size="xs"
          flex={1}
          aria-label={`Name of ${which}`}
          value={field.name}
          onChange={({ target }) => onChange({ name: target.value })}
        />
        <NativeSelect
          size="xs"
          aria-label={`Type of ${which}`}
          data={hasLink ? TYPES : TYPES.slice(0, -1)}
          value={field.type}
          onChange={({ target }) => onChange({ type: target.value as PickedField['type'] })}
        />
        <Tooltip label="Pick another value for it">
          <ActionIcon
            variant={isAimed ? 'filled' : 'subtle'}
            color={isAimed ? undefined : 'gray'}
            aria-label={`Pick another value for ${which}`}
            aria-pressed={isAimed}
            onClick={onAim}
          >
            <Crosshair />
          </ActionIcon>
        </Tooltip>
        <ActionIcon variant="subtle" color="gray" aria-label={`Remove ${which}`} onClick={onRemove}>
          <X />
        </ActionIcon>
      </Group>
      {rows.map((row, index) => (
        <TextInput
          key={row}
          size="xs"
          variant="filled"
          aria-label={`Value ${index + 1} of ${which}`}
          placeholder="Empty"
          value={texts[index]}
          onChange={({ target }) => onChange({ typed: { ...field.typed, [row]: target.value } })}
        />
      ))}
    </Stack>
  );
}
