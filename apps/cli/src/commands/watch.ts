import { setTimeout as sleep } from 'node:timers/promises';
import { allItems, type Client, type Watch, type WatchEvent, type WatchRun } from '#client';
import { connect } from '../client/api.js';
import { patiently } from '../client/outages.js';
import { problemInWords, sendTest } from '../client/receivers.js';
import { readWatchSettings, WATCH_OPTIONS } from '../client/watch-settings.js';
import { UsageFailure } from '../failure.js';
import { onlyArgument, readArguments, wholeNumber } from '../terminal/arguments.js';
import { formatEvent, rowsOfEvent } from '../terminal/changes.js';
import {
  type Columns,
  FORMAT_OPTIONS,
  formatFacts,
  formatOf,
  JSON_OPTION,
  printCsv,
  printList,
} from '../terminal/formats.js';
import { note, print, printableJson } from '../terminal/output.js';
import { localTime } from '../terminal/words.js';
import { type Action, runAction } from './command.js';

export const usage = `tooldrop watch add TOOL --every TIME|--cron TEXT [settings] [--json]
       tooldrop watch [list] [--json|--csv]
       tooldrop watch show ID [--json]
       tooldrop watch changes ID [--after N] [--follow] [--json|--csv]
       tooldrop watch runs ID [--failed] [--json|--csv]
       tooldrop watch change ID [settings]
       tooldrop watch pause|resume|run|test|remove ID

Calls a read tool on a schedule, and reports the rows that are new, changed or gone. "add" prints the watch's id.
"run" runs it now, and "test" sends a test event to its webhook.

  --every TIME         Such as 30s, 15m, 6h or 1d
  --cron TEXT          Five fields, such as "0 9 * * 1-5"
  --time-zone ZONE     Of --cron; by default UTC
  --input NAME=VALUE   An input; may be repeated. --inputs takes an object
  --webhook ADDRESS    A URL or a mail address for the changes; "-" asks for it. Without one, read them with "changes"
  --format NAME        slack, teams, discord, ntfy, mail, or webhook for signed JSON; recognized for most addresses
  --feed, --no-feed    Print a new address of its Atom feed, or revoke it
  --key A,B            The fields that identify a row; inferred by default
  --ignore A,B         Fields whose changes do not count
  --where TEST         Such as price<10, with = != < <= > >= or ~ (contains); may be repeated
  --crossing           Send a row once, as it comes to meet --where; --no-crossing undoes it
  --only A,B           Of created, updated and deleted
  --limit N            Read only the first rows
  --login ID           Another login for the tool's site
  --name TEXT          A label
  --after N            Only the events after this number
  --failed             Only the runs that failed
  --follow             Keep printing events until Ctrl-C; with --json, one a line`;

export const examples = [
  "tooldrop watch add droplet_shop_search --input query=fern --every 15m --where 'price<20'",
  "tooldrop watch change ID --where 'stock<5' --crossing --webhook ada@example.com",
  'tooldrop watch changes ID --follow',
];

const POLL_MS = 1000;
const PAGE_SIZE = 500;

const ACTIONS: Record<string, Action> = {
  add,
  list,
  show,
  changes,
  runs,
  change,
  pause: simply('pause', 'Paused.'),
  resume: simply('resume', 'Resumed.'),
  run: simply('runNow', 'It runs now.'),
  test,
  remove: simply('remove', 'Removed.'),
};

export function run(args: string[], signal: AbortSignal): Promise<void> {
  return runAction(ACTIONS, args[0]?.startsWith('droplet_') ? ['add', ...args] : args, signal);
}

async function add(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['TOOL'], { ...WATCH_OPTIONS, ...JSON_OPTION });
  if (!values.every && !values.cron) throw new UsageFailure('--every or --cron is missing.');
  const api = connect(signal);
  const tool = await api.tools.get(positionals[0]!);
  const watch = await api.watches.create({ tool: tool.name, ...(await readWatchSettings(values, tool, signal)) });
  if (values.json) return print(printableJson(watch));
  note(`The first run sets the baseline. To see what changes: tooldrop watch changes ${watch.id} --follow`);
  if (watch.feedUrl) note(`Its feed is at this address, which is shown this once: ${watch.feedUrl}`);
  if (watch.format === 'webhook')
    note(`Its events are signed with this secret, which is shown this once: ${watch.secret}`);
  print(watch.id);
}

async function list(args: string[], signal: AbortSignal): Promise<void> {
  const format = formatOf(readArguments(args, [], FORMAT_OPTIONS).values);
  const { watches } = connect(signal);
  const columns: Columns<Watch> = {
    id: ({ id }) => id,
    name: ({ name }) => name,
    tool: ({ tool }) => tool,
    schedule: ({ every, cron }) => every ?? cron,
    status: ({ status }) => status,
    last: ({ lastRun }) => lastRun?.outcome,
    changed: ({ changedAt }) => (format === 'csv' ? changedAt : localTime(changedAt)),
    input: ({ input }) => JSON.stringify(input),
  };
  const items = await allItems((cursor) => watches.list({ cursor }));
  printList(items, format, columns, 'There are no watches. Make one with "tooldrop watch add".');
}

async function show(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['ID'], JSON_OPTION);
  const watch = await connect(signal).watches.get(positionals[0]!);
  if (values.json) return print(printableJson(watch));
  const { name, tool, status, every, cron, timeZone, webhook, lastRun, pendingDeliveries } = watch;
  const facts = {
    ...{ name, tool, input: JSON.stringify(watch.input), status, every, cron, 'time zone': timeZone, webhook },
    format: watch.format,
    delivery: problemInWords(watch.deliveryProblem),
    feed: watch.hasFeed ? 'on' : undefined,
    key: (lastRun?.key ?? watch.key).join(', '),
    ignores: watch.ignore.join(', '),
    where: watch.where.map(({ field, is, value = '' }) => `${field} ${is} ${value}`).join('; '),
    sends: watch.crossing ? 'a row as it comes to meet the conditions' : undefined,
    'last run': lastRun && `${localTime(lastRun.at)}, ${lastRun.outcome}`,
    rows: lastRun?.rowCount,
    error: (watch.obstacle ?? lastRun?.error)?.detail,
    warnings: lastRun?.warnings?.join(' '),
    'next run': localTime(watch.nextRunAt),
    undelivered: pendingDeliveries || undefined,
  };
  print(formatFacts(facts));
}

async function changes(args: string[], signal: AbortSignal): Promise<void> {
  const options = { ...FORMAT_OPTIONS, after: { type: 'string' }, follow: { type: 'boolean' } } as const;
  const { positionals, values } = readArguments(args, ['ID'], options);
  const [id, format] = [positionals[0]!, formatOf(values)];
  let after = wholeNumber('--after', values.after, 0) ?? 0;
  if (values.follow && format === 'csv') throw new UsageFailure('--follow prints text or --json, not --csv.');
  const api = connect(signal);
  if (!values.follow) {
    const events = await eventsAfter(api, id, after);
    if (format === 'json') return print(printableJson(events));
    if (format === 'csv') return printCsv(events.flatMap(rowsOfEvent), ['event', 'event_time', 'change']);
    return events.length > 0 ? print(events.map(formatEvent).join('\n')) : note('Nothing has changed.');
  }
  // Until the reader has gone, as with `| head`.
  while (process.stdout.writable) {
    for (const event of await patiently(() => eventsAfter(api, id, after), signal)) {
      print(format === 'json' ? printableJson(event, 0) : formatEvent(event));
      after = event.sequence;
    }
    await sleep(POLL_MS, undefined, { signal });
  }
}

async function runs(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['ID'], {
    ...FORMAT_OPTIONS,
    failed: { type: 'boolean' },
  } as const);
  const format = formatOf(values);
  const { watches } = connect(signal);
  const status = values.failed ? 'failed' : undefined;
  const columns: Columns<WatchRun> = {
    at: ({ at }) => (format === 'csv' ? at : localTime(at)),
    outcome: ({ outcome }) => outcome,
    rows: ({ rowCount }) => rowCount,
    error: ({ error }) => error?.detail,
  };
  const items = await allItems((cursor) => watches.runs(positionals[0]!, { status, cursor }));
  printList(items, format, columns, 'There is no such run.');
}

async function eventsAfter(api: Client, id: string, after: number): Promise<WatchEvent[]> {
  const { items, next } = await api.watches.changes(id, { after, limit: PAGE_SIZE });
  const last = items.at(-1);
  return last && (next || items.length === PAGE_SIZE)
    ? [...items, ...(await eventsAfter(api, id, last.sequence))]
    : items;
}

async function change(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['ID'], WATCH_OPTIONS);
  if (Object.keys(values).length === 0) throw new UsageFailure('A setting such as --every is missing.');
  const api = connect(signal);
  const { id, tool, input } = await api.watches.get(positionals[0]!);
  const settings = await readWatchSettings(values, await api.tools.get(tool), signal);
  // `--input` changes one value, and `--inputs` replaces them all.
  if (values.input && values.inputs === undefined) settings.input = { ...input, ...settings.input };
  const { feedUrl } = await api.watches.change(id, settings);
  note(feedUrl ? "Changed. Its feed's address is shown this once." : 'Changed.');
  if (feedUrl) print(feedUrl);
}

async function test(args: string[], signal: AbortSignal): Promise<void> {
  const id = onlyArgument(args, 'ID');
  await sendTest(connect(signal).watches.deliveries(id));
}

function simply(method: 'pause' | 'resume' | 'runNow' | 'remove', done: string): Action {
  return async (args, signal) => {
    const id = onlyArgument(args, 'ID');
    await connect(signal).watches[method](id);
    note(done);
  };
}
