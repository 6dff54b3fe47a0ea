import { allItems, type Approval, type ApprovalsQuery, type StandingApproval } from '#client';
import { connect } from '../client/api.js';
import { describePreview, howToDecide, printAnswer } from '../client/calls.js';
import { sending } from '../client/outages.js';
import { onlyArgument, readArguments } from '../terminal/arguments.js';
import { type Columns, FORMAT_OPTIONS, formatFacts, formatOf, JSON_OPTION, printList } from '../terminal/formats.js';
import { note, print, printableJson } from '../terminal/output.js';
import { withProgress } from '../terminal/progress.js';
import { localTime } from '../terminal/words.js';
import { runAction } from './command.js';

export const usage = `tooldrop approvals [list] [--all|--status STATUS] [--tool TOOL] [--client ID] [--json|--csv]
       tooldrop approvals show ID [--json]
       tooldrop approvals approve ID [--json|--csv]
       tooldrop approvals deny ID [--reason TEXT]
       tooldrop approvals allow TOOL [--client ID] [--login ID] [--until TIME]
       tooldrop approvals standing [--json|--csv]
       tooldrop approvals revoke ID

Decides the writes and destructive calls that wait. "show" prints what would be sent; "approve" sends it, once, and
prints the answer. "allow" approves the calls of a write tool's present version in advance, until "revoke".

  --all             The newest 500, decided ones too
  --status STATUS   The newest 500 that are succeeded, failed, unknown, denied or expired, or decided in any way
  --tool TOOL       Only this tool's calls
  --client ID       Only this app's calls
  --reason TEXT     Why it is denied, for the caller to read
  --login ID        The login that it covers; by default the tool's own
  --until TIME      Such as 2030-01-31T18:00:00Z`;

export const examples = ['tooldrop approvals', 'tooldrop approvals show ID', 'tooldrop approvals approve ID'];

export function run(args: string[], signal: AbortSignal): Promise<void> {
  return runAction({ list, show, approve, deny, allow, standing, revoke }, args, signal);
}

async function list(args: string[], signal: AbortSignal): Promise<void> {
  const filters = { status: { type: 'string' }, tool: { type: 'string' }, client: { type: 'string' } } as const;
  const { values } = readArguments(args, [], { ...FORMAT_OPTIONS, ...filters, all: { type: 'boolean' } } as const);
  const format = formatOf(values);
  const { approvals } = connect(signal);
  const { tool, client, status = values.all ? undefined : 'pending' } = values;
  const query = { tool, client, status } as ApprovalsQuery;
  const items =
    status === 'pending'
      ? await allItems((cursor) => approvals.list({ ...query, cursor }))
      : (await approvals.list({ ...query, limit: 500 })).items;
  const columns: Columns<Approval> = {
    id: ({ id }) => id,
    status: ({ status }) => status,
    tool: ({ tool }) => tool,
    from: ({ client, user }) => client?.name ?? user.name,
    asked: ({ createdAt }) => (format === 'csv' ? createdAt : localTime(createdAt)),
    input: ({ input }) => input,
    note: ({ obstacle, reason }) => (obstacle ? `Cannot be sent: ${obstacle.detail}` : reason),
    person: ({ user }) => user.name,
    decider: ({ decidedBy }) => decidedBy?.name,
  };
  printList(items, format, columns, status === 'pending' ? 'Nothing waits for approval.' : 'There are no approvals.');
}

async function show(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['ID'], JSON_OPTION);
  const approval = await connect(signal).approvals.get(positionals[0]!);
  if (values.json) return print(printableJson(approval));
  const { status, client, user, decidedBy, login, createdAt, result, error, obstacle, reason } = approval;
  const asked = { from: client ? `${client.name}, of ${user.name}` : user.name, asked: localTime(createdAt), login };
  print(
    formatFacts({
      status,
      ...asked,
      result: JSON.stringify(result),
      error: error?.detail,
      'decided by': decidedBy?.name,
      reason,
    }),
  );
  print(`\n${describePreview(approval)}`);
  if (obstacle) note(`It cannot be sent as things stand. ${obstacle.detail}`);
  note(status === 'pending' ? howToDecide(approval) : approval.advice);
}

async function approve(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['ID'], FORMAT_OPTIONS);
  const format = formatOf(values);
  const id = positionals[0]!;
  printAnswer(await withProgress('sending', sending(connect(signal).approvals.approve(id), id)), format);
}

async function deny(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['ID'], { reason: { type: 'string' } } as const);
  await connect(signal).approvals.deny(positionals[0]!, values.reason);
  note('Denied. Nothing was sent.');
}

async function allow(args: string[], signal: AbortSignal): Promise<void> {
  const options = { client: { type: 'string' }, login: { type: 'string' }, until: { type: 'string' } } as const;
  const { positionals, values } = readArguments(args, ['TOOL'], options);
  const order = { tool: positionals[0]!, client: values.client, login: values.login, expiresAt: values.until };
  const { id, tool, version } = await connect(signal).standingApprovals.give(order);
  note(`Calls of version ${version} of ${tool} are now sent without asking.`);
  print(id);
}

async function standing(args: string[], signal: AbortSignal): Promise<void> {
  const format = formatOf(readArguments(args, [], FORMAT_OPTIONS).values);
  const columns: Columns<StandingApproval> = {
    id: ({ id }) => id,
    status: ({ status }) => status,
    tool: ({ tool }) => tool,
    version: ({ version }) => version,
    client: ({ client }) => client,
    until: ({ expiresAt }) => (format === 'csv' ? expiresAt : localTime(expiresAt)),
  };
  printList((await connect(signal).standingApprovals.list()).items, format, columns, 'Nothing is approved in advance.');
}

async function revoke(args: string[], signal: AbortSignal): Promise<void> {
  const id = onlyArgument(args, 'ID');
  await connect(signal).standingApprovals.revoke(id);
  note('Revoked.');
}
