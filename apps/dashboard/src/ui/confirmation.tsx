import { Alert, Checkbox, Text } from '@mantine/core';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { ApiError } from '#client';
import { asSentence } from '../format.js';
import { Problem } from './states.js';

const FIELD = 'isConfirmed';

export function isConfirmed(form: FormData): boolean {
  return form.has(FIELD);
}

/** Why a form was refused. Where the API wants to be sure, it adds a box to tick, which a stray click on the button is not. */
export function Refusal({ title, error, consent }: { title?: string; error: unknown; consent?: string }): ReactNode {
  if (!(error instanceof ApiError) || error.code !== 'needs_confirmation')
    return <Problem title={title} error={error} />;
  return (
    <Alert color="yellow" icon={<TriangleAlert />} styles={{ body: { minWidth: 0 } }}>
      <Text size="sm">{asSentence(error.detail)}</Text>
      <Checkbox name={FIELD} label={consent} mt="sm" />
    </Alert>
  );
}
