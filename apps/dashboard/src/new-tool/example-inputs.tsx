import { ActionIcon, Button, Checkbox, FileButton, Group, TextInput } from '@mantine/core';
import { Paperclip, Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { readBase64 } from '../ui/files.js';
import { Hint } from '../ui/text.js';
import type { Draft } from './draft.js';

type Inputs = Draft['inputs'];

interface Props {
  inputs: Inputs;
  takesFiles: boolean;
  onChange: (inputs: Inputs) => void;
}

const BLANK: Inputs[0] = { name: '', value: '' };

export function ExampleInputs({ inputs, takesFiles, onChange }: Props): ReactNode {
  const shown = inputs.length > 0 ? inputs : [BLANK];
  const pick = async (at: number, picked: File): Promise<void> => {
    const file = { name: picked.name, base64: await readBase64(picked) };
    onChange(shown.with(at, { ...shown[at], name: shown[at]!.name || 'file', value: picked.name, file }));
  };
  return (
    <>
      <Hint>
        Name each input, and give a value that finds something. Write a date as 2031-03-14, a checkbox as true or false,
        and a list as ["a", "b"].
      </Hint>
      {shown.map((input, at) => (
        <Group key={at} gap="xs" wrap="nowrap">
          <TextInput
            flex={1}
            aria-label={`Name of input ${at + 1}`}
            placeholder="Name, such as status"
            value={input.name}
            onChange={({ target }) => onChange(shown.with(at, { ...input, name: target.value }))}
          />
          <TextInput
            flex={1}
            aria-label={`Value of input ${at + 1}`}
            placeholder="Value, such as open"
            value={input.value}
            onChange={({ target }) => onChange(shown.with(at, { ...input, value: target.value, file: undefined }))}
          />
          {takesFiles && (
            <FileButton onChange={(picked) => void (picked && pick(at, picked))}>
              {(props) => (
                <ActionIcon
                  {...props}
                  variant={input.file ? 'light' : 'subtle'}
                  aria-label={`Pick a file for input ${at + 1}`}
                >
                  <Paperclip />
                </ActionIcon>
              )}
            </FileButton>
          )}
          <Checkbox
            label="Optional"
            aria-label={`Input ${at + 1} is optional`}
            checked={input.isOptional ?? false}
            onChange={({ target }) => onChange(shown.with(at, { ...input, isOptional: target.checked }))}
          />
          <ActionIcon
            variant="subtle"
            color="gray"
            aria-label={`Remove input ${at + 1}`}
            onClick={() => onChange(shown.toSpliced(at, 1))}
          >
            <X />
          </ActionIcon>
        </Group>
      ))}
      <Group>
        <Button variant="default" size="xs" leftSection={<Plus />} onClick={() => onChange([...shown, BLANK])}>
          Another input
        </Button>
      </Group>
    </>
  );
}
