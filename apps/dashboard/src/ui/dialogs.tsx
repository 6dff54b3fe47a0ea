import { Button, Group, Modal, Stack } from '@mantine/core';
import type { FormEvent, ReactNode } from 'react';
import { useAction } from '../api/queries.js';
import { Refusal } from './confirmation.js';

interface DialogProps {
  title: string;
  size?: string;
  onClose: () => void;
  children?: ReactNode;
}

/** Is open for as long as it is rendered. A stray click must not lose what was typed, or a key that is shown once. */
export function Dialog({ title, size, onClose, children }: DialogProps): ReactNode {
  return (
    <Modal opened title={title} size={size} onClose={onClose} closeOnClickOutside={false} returnFocus={false}>
      <Stack>{children}</Stack>
    </Modal>
  );
}

interface FormDialogProps extends DialogProps {
  /** The button's label. */
  verb: string;
  isDangerous?: boolean;
  /** The label of the box to tick, should the API ask for a confirmation. */
  consent?: string;
  /** After a success too: its owner has something else to show. */
  staysOpen?: boolean;
  /** The dialog closes once this has succeeded, and shows why if it has not. */
  onSubmit: (form: FormData) => Promise<unknown>;
}

export function FormDialog({
  verb,
  isDangerous,
  consent,
  staysOpen,
  onSubmit,
  children,
  ...dialog
}: FormDialogProps): ReactNode {
  const action = useAction(onSubmit, { onDone: staysOpen ? undefined : dialog.onClose, showsError: true });
  const submit = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    // React passes an event on through a portal, to any form that the dialog was opened from.
    event.stopPropagation();
    action.mutate(new FormData(event.currentTarget));
  };
  return (
    <Dialog {...dialog}>
      <form onSubmit={submit}>
        <Stack>
          {children}
          <Refusal error={action.error} consent={consent} />
          <Group justify="flex-end" gap="xs" mt="xs">
            <Button variant="default" onClick={dialog.onClose}>
              Cancel
            </Button>
            <Button type="submit" color={isDangerous ? 'red' : undefined} loading={action.isPending}>
              {verb}
            </Button>
          </Group>
        </Stack>
      </form>
    </Dialog>
  );
}

/** What was typed into a form's field, unless that is nothing. */
export function typed(form: FormData, name: string): string | undefined {
  const value = form.get(name);
  return typeof value === 'string' && value.trim() !== '' ? value : undefined;
}

export function typedNumber(form: FormData, name: string): number | undefined {
  const text = typed(form, name);
  return text === undefined ? undefined : Number(text);
}
