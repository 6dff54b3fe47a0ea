import type { Site } from '#client';
import { connect } from '../client/api.js';
import { UsageFailure } from '../failure.js';
import { readArguments, webAddress, wholeNumber } from '../terminal/arguments.js';
import { type Columns, FORMAT_OPTIONS, formatOf, printList } from '../terminal/formats.js';
import { note } from '../terminal/output.js';
import { type Action, runAction } from './command.js';

export const usage = `tooldrop sites [list] [--json|--csv]
       tooldrop sites limit URL [options]
       tooldrop sites allow URL

Lists the sites with their limits, or sets how much each of toolDrop's processes may ask of one.
"allow" opens an origin on a private network, such as that of a page's API, to builds and tools.

  --concurrency N   Requests at once
  --rate N|none     Requests a second, such as 5 or 0.5
  --own yes|no      Whether the site is yours, so that its robots.txt does not apply
  --reset           Go back to the defaults, but for what the other options say`;

export const examples = [
  'tooldrop sites limit https://shop.example --concurrency 2 --rate 1',
  'tooldrop sites limit https://shop.example --reset',
];

const OPTIONS = {
  concurrency: { type: 'string' },
  rate: { type: 'string' },
  own: { type: 'string' },
  reset: { type: 'boolean' },
} as const;
const ACTIONS: Record<string, Action> = { list, limit, allow };

const COLUMNS: Columns<Site> = {
  site: ({ origin }) => origin,
  allowed: ({ isAllowed }) => (isAllowed ? 'yes' : 'if public'),
  concurrency: ({ limits }) => limits.concurrency,
  rate: ({ limits }) => limits.requestsPerSecond,
  own: ({ ownLimits: { isOwn } }) => (isOwn === undefined ? 'if private' : isOwn ? 'yes' : 'no'),
};

export function run(args: string[], signal: AbortSignal): Promise<void> {
  return runAction(ACTIONS, args, signal);
}

async function list(args: string[], signal: AbortSignal): Promise<void> {
  const format = formatOf(readArguments(args, [], FORMAT_OPTIONS).values);
  printList((await connect(signal).sites.list()).items, format, COLUMNS, 'No build or login has named a site yet.');
}

async function limit(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['URL'], OPTIONS);
  if (Object.keys(values).length === 0) throw new UsageFailure('An option such as --rate is missing.');
  const [concurrency, rate] = [wholeNumber('--concurrency', values.concurrency), rateOf(values.rate)];
  const isOwn = yesOrNo(values.own);
  const { sites } = connect(signal);
  const site = await sites.add(webAddress(positionals[0]!).origin);
  const kept = values.reset ? {} : site.ownLimits;
  const { limits } = await sites.setLimits(site.id, {
    concurrency: concurrency ?? kept.concurrency,
    requestsPerSecond: rate ?? kept.requestsPerSecond,
    isOwn: isOwn ?? kept.isOwn,
  });
  const pace = limits.requestsPerSecond === 'none' ? 'at any rate' : `and ${limits.requestsPerSecond} a second`;
  note(`Requests to ${site.origin}: ${limits.concurrency} at once, ${pace}.`);
  if (isOwn !== undefined) note(`Its robots.txt ${isOwn ? 'does not apply' : 'applies'}.`);
}

function yesOrNo(text: string | undefined): boolean | undefined {
  if (text === undefined) return undefined;
  if (text === 'yes' || text === 'no') return text === 'yes';
  throw new UsageFailure(`--own takes "yes" or "no", not "${text}".`);
}

async function allow(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals } = readArguments(args, ['URL'], {});
  const { sites } = connect(signal);
  const { id, origin } = await sites.add(webAddress(positionals[0]!).origin);
  await sites.setAllowed(id, true);
  note(`${origin} is allowed, also for every app that may build.`);
}

function rateOf(text: string | undefined): number | 'none' | undefined {
  if (text === undefined || text === 'none') return text;
  if (/^\d*\.?\d+$/.test(text)) return Number(text);
  throw new UsageFailure(`--rate takes a number or "none", not "${text}".`);
}
