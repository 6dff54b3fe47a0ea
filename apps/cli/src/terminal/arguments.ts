import { parseArgs, type ParseArgsConfig } from 'node:util';
import { messageOf, UsageFailure } from '../failure.js';

type Options = NonNullable<ParseArgsConfig['options']>;

type Parsed<Known extends Options> = ReturnType<typeof parseArgs<{ options: Known; allowPositionals: true }>>;

/** Reads the options, and the arguments that `names` lists. `[NAME]` may be left out, and `[NAME...]` repeated. */
export function readArguments<Known extends Options>(args: string[], names: string[], options: Known): Parsed<Known> {
  let parsed: Parsed<Known>;
  try {
    parsed = parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    throw new UsageFailure(messageOf(error).replace(/ To specify a positional argument.*/s, ''));
  }
  const given = parsed.positionals;
  const missing = names[given.length];
  if (missing !== undefined && !missing.startsWith('[')) throw new UsageFailure(`${missing} is missing.`);
  if (given.length > names.length && !names.at(-1)?.endsWith('...]')) {
    throw new UsageFailure(`Unexpected argument "${given[names.length]}".`);
  }
  return parsed;
}

/** For an action that takes one argument and no options. */
export function onlyArgument(args: string[], name: string): string {
  return readArguments(args, [name], {}).positionals[0]!;
}

export function wholeNumber(name: string, text: string | undefined, least = 1): number | undefined {
  if (text === undefined) return undefined;
  if (/^\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
  throw new UsageFailure(`${name} takes a whole number from ${least}, not "${text}".`);
}

export function commaList(text: string | undefined): string[] | undefined {
  return text
    ?.split(',')
    .map((item) => item.trim())
    .filter(Boolean);
}

export function webAddress(text: string): URL {
  const url = /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  if (!url) throw new UsageFailure('URL must be an address that starts with http:// or https://.');
  if (url.username || url.password) throw new UsageFailure('Leave the user name and password out of the address.');
  return url;
}
