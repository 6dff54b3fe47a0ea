import { Button, Tooltip } from '@mantine/core';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Json, outputFields, type Row, toCsv, toXlsx } from '#client';
import { useAction } from '../api/queries.js';
import { useTools } from '../api/shared.js';
import { download } from './files.js';
import { asJson } from '../format.js';

/** Without it a spreadsheet takes UTF-8 for the system's encoding. */
export const BYTE_ORDER_MARK = '\uFEFF';

const FORMATS = {
  XLSX: {
    type: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
    use: 'For a spreadsheet: every text stays as it is',
  },
  CSV: { type: 'text/csv', use: 'A text that could run as a formula gets an apostrophe in front' },
  JSON: { type: 'application/json', use: 'For a program: exactly what the tool gave' },
  JSONL: { type: 'application/jsonl', use: 'For a program: a line of JSON for each input' },
};

/** `rows` is absent where the result is not a table. */
export function ResultDownloads({ tool, result, rows }: { tool: string; result: Json; rows?: Row[] }): ReactNode {
  const columns = outputFields(useTools().data?.find(({ name }) => name === tool) ?? {});
  return (
    <Button.Group>
      {rows && <SaveButton name={tool} format="XLSX" write={() => toXlsx(rows, columns)} />}
      {rows && <SaveButton name={tool} format="CSV" write={() => BYTE_ORDER_MARK + toCsv(rows, columns)} />}
      <SaveButton name={tool} format="JSON" write={() => asJson(result)} />
    </Button.Group>
  );
}

interface SaveProps {
  name: string;
  format: keyof typeof FORMATS;
  write: () => BlobPart | Promise<BlobPart>;
}

export function SaveButton({ name, format, write }: SaveProps): ReactNode {
  const { type, use } = FORMATS[format];
  const save = useAction(async () => download(`${name}.${format.toLowerCase()}`, type, await write()));
  return (
    <Tooltip label={use} openDelay={400} multiline maw={260}>
      <Button
        variant="default"
        size="xs"
        px={10}
        leftSection={<Download />}
        aria-label={`Download ${format}`}
        loading={save.isPending}
        onClick={() => save.mutate()}
      >
        {format}
      </Button>
    </Tooltip>
  );
}
