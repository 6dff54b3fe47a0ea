import { parseArgs, type ParseArgsConfig } from 'node:util';
import { Failure, messageOf } from '../failure.js';

export interface Command {
  usage: string;
  /** The signal is aborted by Ctrl-C or SIGTERM. */
  run(args: string[], signal: AbortSignal): Promise<void>;
}

/** The command line itself is wrong, so the usage is printed too. */
export class UsageFailure extends Failure {}

type Options = NonNullable<ParseArgsConfig['options']>;
type Parsed<Known extends Options> = ReturnType<typeof parseArgs<{ options: Known; allowPositionals: true }>>;

/** Reads the options, and exactly the arguments that `names` lists. */
export function readArguments<Known extends Options>(args: string[], names: string[], options: Known): Parsed<Known> {
  let parsed: Parsed<Known>;
  try {
    parsed = parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    throw new UsageFailure(messageOf(error).replace(/ To specify a positional argument.*/s, ''));
  }
  const given = parsed.positionals;
  if (given.length < names.length) throw new UsageFailure(`${names[given.length]} is missing.`);
  if (given.length > names.length) throw new UsageFailure(`Unexpected argument "${given[names.length]}".`);
  return parsed;
}
