/** Ways to find one element, best first, as Chrome's Recorder writes them. A list crosses frames and shadow roots. */
export type Selectors = string[][];

/** A value that the user has clicked. */
export interface Pick {
  text: string;
  /** What the page calls it. */
  label: string;
  /** Under a table's header, where the column tells the field and the row tells the record. */
  cell?: { column: number; row: number };
}

export type Gesture =
  | { kind: 'click'; selectors: Selectors; label: string; isField: boolean }
  | { kind: 'change'; selectors: Selectors; label: string; value: string }
  | { kind: 'key'; key: string }
  | { kind: 'pick'; pick: Pick }
  /** A password or a code was typed. Only the field's name is told, never its value. */
  | { kind: 'secret'; name: string }
  /** Back or forward within one document. */
  | { kind: 'traverse'; to: string }
  | { kind: 'ready' };

/** A gesture, with what the page was like. In a frame of another origin, `url` is empty. */
export type Sighting = Gesture & { url: string; asksForSecret: boolean };

/** What the panel shows. */
export interface View {
  isPicking: boolean;
  /** Those with a `value` can be inputs. */
  steps: { id: number; text: string; value?: string; isInput: boolean; name: string }[];
  fields: { name: string; isNumber: boolean }[];
  rows: string[][];
  /** The cell that the next click fills. */
  next: { row: number; field: number };
  task: string;
  authority?: 'read' | 'write';
  /** Undefined when the tool has a login already. */
  savesSession?: boolean;
  notice: string;
  problem: string;
}

/** What the user does in the panel. */
export type Edit =
  | { kind: 'mode'; isPicking: boolean }
  | { kind: 'input'; id: number; isInput: boolean; name: string }
  | { kind: 'drop-step'; id: number }
  | { kind: 'restart' }
  | { kind: 'field'; field: number; name: string; isNumber: boolean }
  | { kind: 'drop-field'; field: number }
  | { kind: 'cell'; row: number; field: number; text: string }
  | { kind: 'next-row' | 'skip' | 'clear' }
  | { kind: 'task'; task: string }
  | { kind: 'authority'; authority: 'read' | 'write' }
  | { kind: 'session'; savesSession: boolean }
  | { kind: 'build' };
