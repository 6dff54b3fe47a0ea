import type { ActionStep, JsonObject } from '#recipes';
import type { StoppedRequest } from '../browser/requests/write-guard.js';
import type { Draft } from '../spec/types.js';
import type { Capture } from '../capture/types.js';
import type { Exchange, Session } from '../net/types.js';
import type { Act, Player } from '../write/player.js';

/** The actions that lead to a write. */
export interface Way {
  actions: ActionStep[];
  isRecorded: boolean;
  /** Requests that are known to only read. */
  reads?: string[];
  /** How many pages of the form follow its first, where a file shows that. */
  laterPages?: number;
  /** The actions for a page that asks for more, or whether to go ahead. `acts` have led to it. */
  further?(player: Player, acts: Act[]): Promise<ActionStep[]>;
}

/** Where the browser is given an input. */
export interface Entry {
  input: string;
  /** The action's index. */
  at: number;
  /** A `tick` sets a checkbox, and a `list` several choices; a `pick` clicks the record of that name. */
  kind: 'text' | 'choice' | 'tick' | 'list' | 'pick' | 'address';
}

/** The browser's way to the write, for any input. Its last action makes the change. */
export interface Script {
  steps: ActionStep[];
  entries: Entry[];
  /** The requests that may pass the guard, as `Player` takes them: reads, and the form's earlier steps. */
  reads: string[];
  earlier?: string[];
  example: JsonObject;
}

/** One run of a script. */
export interface DryRun {
  input: JsonObject;
  acts: Act[];
  /** The request that would have made the change. */
  write: StoppedRequest;
  sentAt: number;
  /** The cookies and storage that it would have been sent with. */
  session: Session;
}

export interface WriteCapture extends Capture {
  script: Script;
  /** Without its acts, which are the capture's moments. */
  take: Omit<DryRun, 'acts'>;
}

export interface WriteDraft extends Draft {
  script: Script;
  /** Tells the write from what else its action sends. */
  model: StoppedRequest;
  /** Inputs for validation, the most telling first. The site may not take them all. */
  trials: JsonObject[];
  /** The inputs that the compiler could try with a second value. */
  varied: string[];
  /** What else the page tried to send, and a call leaves out. */
  leftOut: string[];
}

/** The write of a HAR file or a cURL command that no form of the site makes. */
export interface FileCapture extends Capture {
  sent: Exchange;
}

export interface FileDraft extends Draft {
  sent: Exchange;
  /** The parts of its request that a call reads from the site, or leaves out. */
  renewed: string[];
}
