import { UsageFailure } from '../failure.js';

export interface Command {
  usage: string;
  /** Whole command lines, for the help. */
  examples: string[];
  /** The signal is aborted by Ctrl-C or SIGTERM. */
  run(args: string[], signal: AbortSignal): Promise<void>;
}

export type Action = (args: string[], signal: AbortSignal) => Promise<void> | void;

/** Runs the action that the first argument names, or `list` when there is none. */
export async function runAction(actions: Record<string, Action>, args: string[], signal: AbortSignal): Promise<void> {
  const [name, ...rest] = args[0] === undefined || args[0].startsWith('-') ? ['list', ...args] : args;
  if (!Object.hasOwn(actions, name!)) throw new UsageFailure(`Choose one of ${Object.keys(actions).join(', ')}.`);
  await actions[name!]!(rest, signal);
}
