import { Button, Group, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Cell, Line } from './lines.js';

/** The cell that is being corrected, with its text as typed. */
export interface Editing extends Cell {
  text: string;
  /** Why that text is no value for it. */
  fault?: string;
}

interface Props {
  editing: Editing;
  line: Line;
  isRecord: boolean;
  hasPicture: boolean;
  onType: (text: string) => void;
  /** Takes the row out, or puts it back. */
  onToggleRow: () => void;
  onClose: () => void;
}

export function CellEditor({ editing, line, isRecord, hasPicture, onType, onToggleRow, onClose }: Props): ReactNode {
  const rowAction = !line.before ? 'Do not add this row' : line.after ? 'This row does not belong' : 'Keep this row';
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (!editing.fault) onClose();
      }}
      onKeyDown={({ key }) => key === 'Escape' && onClose()}
    >
      <Group gap="xs" align="flex-end">
        <TextInput
          className="grow"
          label={`“${editing.field}”${isRecord ? '' : ` in row ${editing.line + 1}`} should be`}
          description={hasPicture ? 'Type it, or click it in the picture.' : undefined}
          placeholder={line.before ? 'Empty' : 'Whatever the page says'}
          autoFocus
          autoComplete="off"
          value={editing.text}
          error={editing.fault}
          inputWrapperOrder={['label', 'description', 'error', 'input']}
          onChange={({ target }) => onType(target.value)}
        />
        <Button type="submit" variant="default">
          Done
        </Button>
        {!isRecord && (
          <Button variant="default" onClick={onToggleRow}>
            {rowAction}
          </Button>
        )}
      </Group>
    </form>
  );
}
