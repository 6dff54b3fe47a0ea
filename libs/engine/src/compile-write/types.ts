import type { ActionStep, JsonObject } from '#recipes';
import type { StoppedRequest } from '../browser/write-guard.js';
import type { Draft } from '../spec/types.js';
import type { Capture } from '../capture/types.js';
import type { Session } from '../net/types.js';
import type { Act } from '../write/player.js';

/** Where the browser is given an input. */
export interface Entry {
  input: string;
  /** The action's index. */
  at: number;
  /** A `tick` is a click that is made only for the example's value; a `pick` clicks the record of that name. */
  kind: 'text' | 'choice' | 'tick' | 'pick' | 'address';
}

/** The browser's way to the write, for any input. Its last action makes the change. */
export interface Script {
  steps: ActionStep[];
  entries: Entry[];
  /** The requests that may pass the guard, as `Player` takes them. */
  reads: string[];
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
