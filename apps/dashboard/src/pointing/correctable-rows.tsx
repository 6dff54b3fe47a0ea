import { Button, Group, Stack } from '@mantine/core';
import { Image, ListPlus } from 'lucide-react';
import { type ReactNode, useMemo, useRef, useState } from 'react';
import type { Box, JsonObject, Picture, Row, Tool } from '#client';
import { api } from '../api/session.js';
import { asText, counted, messageOf } from '../format.js';
import { WRONG_TOOL_HELP } from '../ui/next-step.js';
import { fieldsOf } from '../ui/rows-table.js';
import { Hint, To } from '../ui/text.js';
import { CellEditor, type Editing } from './cell-editor.js';
import { CellTable } from './cell-table.js';
import {
  type Cell,
  correctionOf,
  isEdited,
  type Line,
  lineAt,
  markingOf,
  precedentFor,
  rowAt,
  type Scene,
  valueAt,
  withValue,
} from './lines.js';
import { locateRows } from './locate.js';
import { NoPicture, PictureView } from './picture-view.js';
import { PointedValue } from './pointed-value.js';
import { useChange } from './use-change.js';
import { LAST_POSITION, usePicture } from './use-picture.js';
import { fieldTypesOf, textLike, valueOfText } from './values.js';

/** No picture has rows that lie further from the one that it was taken for. */
const ROWS_AROUND = 250;
const NO_BOXES: Box[] = [];

interface Props {
  label: string;
  tool: Tool;
  input: JsonObject;
  rows: Row[];
  /** Of the first page, if there is one already. Otherwise it is taken when it is wanted. */
  firstPicture?: Picture;
  /** The input is the tool's example. */
  isExample?: boolean;
}

export function isCorrectable({ strategy, authority, needsApproval, outputSchema }: Tool): boolean {
  // A download has no rows.
  if (String(outputSchema?.required) === 'name,mediaType,size,sha256,url') return false;
  return strategy !== undefined && strategy !== 'chain' && authority === 'read' && !needsApproval;
}

/** A call's rows beside a picture of their page. A click in either corrects the tool. */
export function CorrectableRows({ label, tool, input, rows, firstPicture, isExample }: Props): ReactNode {
  const isRecord = tool.outputSchema?.type !== 'array';
  const untouched = useMemo(
    (): Line[] => (isRecord && rows.length === 0 ? [{ after: {} }] : rows.map((row) => ({ before: row, after: row }))),
    [rows, isRecord],
  );
  const [lines, setLines] = useState(untouched);
  const [editing, setEditing] = useState<Editing>();
  const [pointed, setPointed] = useState<number>();
  const [position, setPosition] = useState(firstPicture && 1);
  const change = useChange(tool.name);
  const table = useRef<HTMLDivElement>(null);

  const isAtHand = position === 1 && firstPicture !== undefined;
  const query = usePicture(position && !isAtHand ? [tool.name, input, position] : undefined, (pictures) =>
    pictures.ofCall(tool.name, { input, position }),
  );
  const picture = isAtHand ? firstPicture : query.data;
  const boxes = picture?.boxes ?? NO_BOXES;
  const scene = useMemo((): Scene => {
    const isNear = ({ before }: Line, at: number): boolean => !before || Math.abs(at - (position ?? 0)) < ROWS_AROUND;
    const sought = lines.map((line, at) => (isNear(line, at) ? (line.after ?? line.before) : undefined));
    const declared = fieldTypesOf(tool.outputSchema);
    const types = declared.size > 0 ? declared : new Map(fieldsOf(rows).map((field) => [field, 'string']));
    return { lines, types, boxes, locations: locateRows(sought, boxes) };
  }, [lines, boxes, position, rows, tool.outputSchema]);

  const choose = (cell: Cell, among = lines): void => {
    const { before, after = before } = among[cell.line]!;
    setEditing({ ...cell, text: asText(valueAt(after, cell.field)) });
    setPointed(undefined);
    setPosition(position ?? (before ? Math.min(cell.line + 1, LAST_POSITION) : 1));
  };
  const enter = ({ line, field }: Cell, text: string): void => {
    setPointed(undefined);
    try {
      setLines(lines.with(line, withValue(lines[line]!, field, valueOfText(text, field, scene.types.get(field)))));
      setEditing({ line, field, text });
    } catch (error) {
      setEditing({ line, field, text, fault: messageOf(error) });
    }
  };
  const take = (box: number, cell: Cell): void => enter(cell, textLike(boxes[box]!, precedentFor(cell.field, scene)));
  const point = (box: number): void => {
    const line = lineAt(box, scene);
    const [field] = [...(scene.locations[line]?.boxes ?? [])].find(([, shown]) => shown === box) ?? [];
    if (change.isBusy) return;
    if (editing) take(box, editing);
    else if (field !== undefined) choose({ line, field });
    else setPointed(box);
  };
  const close = (): void => {
    table.current?.querySelector<HTMLElement>('[aria-pressed="true"]')?.focus({ preventScroll: true });
    setEditing(undefined);
    setPointed(undefined);
  };
  const addRow = (after: Row): void => {
    const fields = [...scene.types.keys()];
    const longer = [...lines, { after }];
    setLines(longer);
    choose({ line: lines.length, field: fields.find((field) => !Object.hasOwn(after, field)) ?? fields[0]! }, longer);
  };
  const toggleRow = (at: number): void => {
    const { before, after } = lines[at]!;
    setLines(before ? lines.with(at, { before, after: after ? undefined : before }) : lines.toSpliced(at, 1));
    close();
  };
  const undo = (): void => {
    setLines(untouched);
    close();
  };

  const edits = lines.filter(isEdited).length;
  const isElsewhere = picture && editing && lines[editing.line]!.before && !scene.locations[editing.line];
  const rowsPosition = Math.min((editing?.line ?? 0) + 1, LAST_POSITION);
  return (
    <Stack gap="sm">
      {change.failure}
      <Group gap="xs">
        <div className="grow">
          <Hint>
            {rows.length > 0 && 'Is a value or a row wrong? Click it. '}
            <To href={WRONG_TOOL_HELP}>How correcting works</To>
          </Hint>
        </div>
        {!isRecord && (
          <Button
            size="xs"
            variant="default"
            leftSection={<ListPlus />}
            disabled={change.isBusy}
            onClick={() => addRow({})}
          >
            A row is missing
          </Button>
        )}
        {!position && (
          <Button size="xs" variant="default" leftSection={<Image />} onClick={() => setPosition(1)}>
            Show the page
          </Button>
        )}
      </Group>
      <div className={position ? 'beside' : undefined}>
        <div ref={table} inert={change.isBusy} hidden={lines.length === 0}>
          <CellTable
            {...scene}
            label={label}
            isRecord={isRecord}
            hasHues={Boolean(picture)}
            chosen={editing}
            onChoose={choose}
          />
        </div>
        {position && (
          <Stack gap="xs">
            {isElsewhere && rowsPosition !== position && (
              <Button size="xs" variant="light" onClick={() => setPosition(rowsPosition)}>
                Show the page that has row {editing.line + 1}
              </Button>
            )}
            {picture ? (
              <PictureView key={picture.takenAt} picture={picture} {...markingOf(scene, editing)} onPoint={point} />
            ) : (
              <NoPicture query={query} />
            )}
          </Stack>
        )}
      </div>
      <Stack gap="sm" className="correcting">
        {editing && (
          <CellEditor
            key={`${editing.line} ${editing.field}`}
            editing={editing}
            line={lines[editing.line]!}
            isRecord={isRecord}
            hasPicture={Boolean(picture)}
            onType={(text) => enter(editing, text)}
            onToggleRow={() => toggleRow(editing.line)}
            onClose={close}
          />
        )}
        {pointed !== undefined && (
          <PointedValue
            key={pointed}
            box={pointed}
            scene={scene}
            isRecord={isRecord}
            onUse={(line, field) => take(pointed, { line, field })}
            onAddRow={() => addRow(rowAt(pointed, scene))}
            onAddField={
              isExample && edits === 0
                ? (field) => change.start(() => api.versions.addField(tool.name, field()))
                : undefined
            }
            onClose={close}
          />
        )}
        {change.progress}
        {edits > 0 && !change.isBusy && (
          <Group gap="xs">
            <Button
              disabled={editing?.fault !== undefined}
              onClick={() => {
                close();
                change.start(() => api.tools.correct(tool.name, correctionOf(input, lines)));
              }}
            >
              Correct the tool
            </Button>
            <Button variant="subtle" color="gray" onClick={undo}>
              Undo
            </Button>
            <Hint>
              You changed {counted(edits, 'row')}. Rows like {edits === 1 ? 'it' : 'them'} will follow.
            </Hint>
          </Group>
        )}
      </Stack>
    </Stack>
  );
}
