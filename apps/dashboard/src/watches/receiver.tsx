import { Alert, NativeSelect, Text, TextInput } from '@mantine/core';
import { CircleAlert } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { DeliveryProblem, ReceiverFormat } from '#client';
import { counted } from '../format.js';
import { When } from '../ui/text.js';

const FORMATS: Record<ReceiverFormat, [name: string, placeholder: string]> = {
  slack: ['Slack', 'https://hooks.slack.com/services/…'],
  teams: ['Teams', 'The address of a workflow’s webhook'],
  discord: ['Discord', 'https://discord.com/api/webhooks/…'],
  ntfy: ['ntfy', 'https://ntfy.sh/your-topic'],
  mail: ['Mail', 'you@example.com'],
  webhook: ['Signed webhook', 'https://'],
};

export function receiverInWords(address: string, format: ReceiverFormat = 'webhook'): string {
  return `${FORMATS[format][0]}: ${address.replace(/^mailto:/, '')}`;
}

interface FieldsProps {
  /** Of the address's control. The other is `format`. */
  name: string;
  label: string;
  isRequired?: boolean;
  address?: string;
  format?: ReceiverFormat;
}

export function ReceiverFields({ name, label, isRequired, address, format }: FieldsProps): ReactNode {
  // These two follow from the address, which may be replaced by another kind.
  const [chosen, setChosen] = useState<ReceiverFormat | undefined>(
    format === 'webhook' || format === 'mail' ? undefined : format,
  );
  return (
    <div className="columns fields">
      <TextInput
        name={name}
        label={label}
        placeholder={chosen ? FORMATS[chosen][1] : 'A URL or a mail address'}
        autoComplete="off"
        spellCheck={false}
        defaultValue={address?.replace(/^mailto:/, '')}
        required={isRequired}
        withAsterisk={false}
      />
      <NativeSelect
        name="format"
        label="Service"
        data={[
          { value: '', label: 'Tell by the address' },
          ...Object.entries(FORMATS).map(([value, [label]]) => ({ value, label })),
        ]}
        value={chosen ?? ''}
        onChange={({ target }) => setChosen((target.value || undefined) as ReceiverFormat | undefined)}
      />
    </div>
  );
}

export function ReceiverProblem({ problem }: { problem?: DeliveryProblem }): ReactNode {
  if (!problem) return null;
  return (
    <Alert color="red" icon={<CircleAlert />} title="The receiver is not taking what is sent">
      <Text size="sm">
        {counted(problem.failures, 'attempt')} failed, the first <When time={problem.since} />. The latest:{' '}
        {problem.error}.
      </Text>
      <Text size="sm">{problem.next}</Text>
    </Alert>
  );
}
