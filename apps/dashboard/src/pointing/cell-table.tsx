import { Fragment, type KeyboardEvent, type ReactNode, useState } from 'react';
import { ChangedValue } from '../ui/changes-table.js';
import type { Column } from '../ui/data-table.js';
import { asText } from '../format.js';
import { PagedTable } from '../ui/rows-table.js';
import { directionOf } from './arrow-keys.js';
import { type Cell, type Line, valueAt } from './lines.js';
import { Swatch } from './picture-view.js';

interface Props {
  label: string;
  lines: Line[];
  types: Map<string, string>;
  isRecord: boolean;
  /** The fields have their colours in a picture. */
  hasHues: boolean;
  chosen?: Cell;
  onChoose: (cell: Cell) => void;
}

function Value({ line: { before, after }, field }: { line: Line; field: string }): ReactNode {
  if (before && after) return <ChangedValue before={valueAt(before, field)} after={valueAt(after, field)} />;
  const text = asText(valueAt(before ?? after, field));
  return text && (before ? <del>{text}</del> : <ins>{text}</ins>);
}

/** The arrows move among the cells, which are one stop for the Tab key. */
function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const [across, down] = directionOf(event.key) ?? [];
  const cells = [...event.currentTarget.querySelectorAll<HTMLElement>('.cell-button')];
  const at = cells.indexOf(event.target as HTMLElement);
  if (across === undefined || down === undefined || at < 0) return;
  const columns = cells[at]!.closest('tr')?.cells.length ?? 1;
  cells[at + across + down * columns]?.focus();
  event.preventDefault();
}

/** A result whose every value can be pressed. */
export function CellTable({ label, lines, types, isRecord, hasHues, chosen, onChoose }: Props): ReactNode {
  const fields = [...types.keys()];
  const [focused, setFocused] = useState<Cell>();
  const [firstShown, setFirstShown] = useState(0);
  const stop = focused && focused.line < lines.length ? focused : { line: firstShown, field: fields[0] };

  const cell = (at: number, field: string): ReactNode => {
    const line = lines[at]!;
    const isEmpty = !asText(valueAt(line.before, field)) && !asText(valueAt(line.after, field));
    return (
      <button
        type="button"
        className="cell change cell-button"
        tabIndex={stop.line === at && stop.field === field ? 0 : -1}
        aria-label={isEmpty ? 'Empty' : undefined}
        aria-pressed={chosen?.line === at && chosen.field === field}
        onFocus={() => setFocused({ line: at, field })}
        // Dragging over a value selects it for copying.
        onClick={({ detail }) =>
          (detail === 0 || getSelection()?.isCollapsed !== false) && onChoose({ line: at, field })
        }
      >
        <Value line={line} field={field} />
      </button>
    );
  };
  const columns = fields.map((field, hue): Column<{ id: number }> => ({
    title: field,
    badge: hasHues && <Swatch hue={hue} />,
    kind: /number|integer/.test(types.get(field)!) ? 'number' : undefined,
    cell: ({ id }) => cell(id, field),
  }));

  return (
    <div className="cells" onKeyDown={moveFocus}>
      {isRecord ? (
        <dl className="facts">
          {columns.map(({ title, badge }) => (
            <Fragment key={title}>
              <dt>
                {badge}
                {title}
              </dt>
              <dd>{cell(0, title)}</dd>
            </Fragment>
          ))}
        </dl>
      ) : (
        <PagedTable
          label={label}
          items={lines.map((_, id) => ({ id }))}
          columns={columns}
          turnsTo={chosen?.line}
          onTurn={(first) => {
            setFirstShown(first);
            setFocused(undefined);
          }}
        />
      )}
    </div>
  );
}
