import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { mergeSettings } from '../watches/settings.js';
import { parseTiming } from '../watches/timing.js';
import { CHANGE_KINDS, type Timing, type WatchSettings } from '../domain/watch.js';
import { type Format, FORMATS } from '../domain/webhook.js';
import { asJson } from './as-json.js';

/** What is as usual is left out. `login` is a name, as in a tool's file. */
export type WatchFile = Timing &
  Partial<WatchSettings> & {
    tool: string;
    name?: string;
    /** It has one. Its address can be a secret, and is each environment's own. */
    webhook?: true;
    format?: Format;
    paused?: true;
  };

interface About {
  tool: string;
  name?: string | null;
  webhook?: boolean;
  format?: Format;
  paused?: boolean;
}

const names = z.array(z.string()).max(200);

/** A setting that is added to watches must be named here, once it is clear that it holds no secret. */
const SETTINGS = {
  input: z.record(z.string(), z.json()),
  login: z.string(),
  limit: z.int().min(0),
  key: z.union([z.string(), names]),
  ignore: names,
  where: z.array(z.unknown()).max(20),
  crossing: z.boolean(),
  only: z.array(z.enum(CHANGE_KINDS)),
  failAfter: z.int().min(1).max(1000),
} satisfies Record<keyof WatchSettings, z.ZodType>;

const watchFile = z
  .strictObject({
    name: z.string().regex(/^\P{Cc}{0,200}$/u, 'must be one line of at most 200 characters'),
    every: z.string(),
    cron: z.string().max(500),
    timeZone: z.string().max(100),
    webhook: z.boolean('must be true or false; its address is given when the folder is applied'),
    format: z.enum(FORMATS),
    paused: z.boolean(),
    ...SETTINGS,
  })
  .partial()
  .extend({ tool: z.string().regex(/^[\w-]{1,64}$/, "must be a tool's full name") });

export function parseWatchFile(value: unknown): WatchFile {
  const given = watchFile.parse(value);
  return watchFileOf(given, parseTiming(given), mergeSettings(given));
}

export function watchFileOf(
  { tool, name, webhook, format, paused }: About,
  timing: Timing,
  settings: WatchSettings,
): WatchFile {
  const usual = mergeSettings({});
  const chosen = (Object.keys(SETTINGS) as (keyof WatchSettings)[])
    .filter((setting) => !isDeepStrictEqual(settings[setting], usual[setting]))
    .map((setting) => [setting, settings[setting]] as const);
  const flags = { ...(webhook && { webhook, ...(format !== 'webhook' && { format }) }), ...(paused && { paused }) };
  return asJson({ tool, name: name || undefined, ...timing, ...Object.fromEntries(chosen), ...flags });
}
