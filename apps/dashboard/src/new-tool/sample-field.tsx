import { Textarea } from '@mantine/core';
import { type ReactNode, useDeferredValue, useMemo } from 'react';
import { parseSample } from '#client';
import { counted, messageOf } from '../format.js';
import { fieldsOf, type Row, RowsTable } from '../ui/rows-table.js';
import { Hint } from '../ui/text.js';

export function SampleField({ text, onChange }: { text: string; onChange: (text: string) => void }): ReactNode {
  const settled = useDeferredValue(text);
  const { rows, notes, error } = useMemo(() => read(settled), [settled]);
  return (
    <>
      <Textarea
        label="Two or three rows that the example returns"
        description="Begin with a line of field names. CSV and JSON work too."
        placeholder={'id\tcustomer\ttotal\n1042\tHarbour Books\t86.50'}
        classNames={{ input: 'mono' }}
        rows={5}
        resize="vertical"
        spellCheck={false}
        value={text}
        error={error}
        onChange={({ target }) => onChange(target.value)}
      />
      {rows && (
        <>
          <Hint>
            Read as {counted(rows.length, 'row')} with {counted(fieldsOf(rows).length, 'field')}:
          </Hint>
          <RowsTable label="The sample" rows={rows} />
          {notes.map((note) => (
            <Hint key={note}>{note}</Hint>
          ))}
        </>
      )}
    </>
  );
}

function read(text: string): { rows?: Row[]; notes: string[]; error?: string } {
  const notes: string[] = [];
  try {
    return text.trim() === '' ? { notes } : { rows: [parseSample(text, (note) => notes.push(note))].flat(), notes };
  } catch (error) {
    return { notes, error: messageOf(error) };
  }
}
