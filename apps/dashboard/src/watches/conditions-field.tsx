import { ActionIcon, Button, Group, NativeSelect, Stack, TextInput } from '@mantine/core';
import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { DraftCondition } from './watch-form.js';

const RELATIONS = Object.entries({
  equal: 'is',
  different: 'is not',
  containing: 'contains',
  below: 'is below',
  at_most: 'is at most',
  above: 'is above',
  at_least: 'is at least',
  filled: 'is filled',
} satisfies Record<DraftCondition['is'], string>).map(([value, label]) => ({ value, label }));

interface Props {
  /** The fields of the tool's rows. */
  fields: string[];
  value: DraftCondition[];
  onChange: (conditions: DraftCondition[]) => void;
}

export function ConditionsField({ fields, value: conditions, onChange }: Props): ReactNode {
  return (
    <Stack gap="xs" role="group" aria-label="Conditions">
      {conditions.map((condition, at) => {
        const change = (changes: Partial<DraftCondition>): void =>
          onChange(conditions.with(at, { ...condition, ...changes }));
        return (
          <Group key={at} gap="xs" wrap="nowrap">
            <NativeSelect
              flex={1}
              aria-label={`Field of condition ${at + 1}`}
              data={[...new Set([...fields, condition.field])]}
              value={condition.field}
              onChange={({ target }) => change({ field: target.value })}
            />
            <NativeSelect
              flex={1}
              aria-label={`Test of condition ${at + 1}`}
              data={RELATIONS}
              value={condition.is}
              onChange={({ target }) => change({ is: target.value as DraftCondition['is'] })}
            />
            <TextInput
              flex={1}
              aria-label={`Value of condition ${at + 1}`}
              disabled={condition.is === 'filled'}
              value={condition.value}
              onChange={({ target }) => change({ value: target.value })}
            />
            <ActionIcon
              variant="subtle"
              color="gray"
              aria-label={`Remove condition ${at + 1}`}
              onClick={() => onChange(conditions.toSpliced(at, 1))}
            >
              <X />
            </ActionIcon>
          </Group>
        );
      })}
      <Group>
        <Button
          variant="default"
          size="xs"
          leftSection={<Plus />}
          onClick={() => onChange([...conditions, { field: fields[0]!, is: 'equal', value: '' }])}
        >
          {conditions.length > 0 ? 'And where…' : 'Only rows where…'}
        </Button>
      </Group>
    </Stack>
  );
}
