import { type Approval, type CallAnswer, isKeptFile, outputFields } from '#client';
import { connect } from '../client/api.js';
import { describePreview, howToDecide, printAnswer, saveAnswer } from '../client/calls.js';
import { INPUT_OPTIONS, readInputs } from '../client/inputs.js';
import { sending } from '../client/outages.js';
import { isFolder, saveDownload, withFiles } from '../client/transfers.js';
import { EXIT, Failure, UsageFailure } from '../failure.js';
import { commaList, readArguments, wholeNumber } from '../terminal/arguments.js';
import { FORMAT_OPTIONS, formatOf } from '../terminal/formats.js';
import { note, oneLine, print, printableJson } from '../terminal/output.js';
import { withProgress } from '../terminal/progress.js';
import { localTime } from '../terminal/words.js';

export const usage = `tooldrop run TOOL [options]

Calls a tool and prints its rows. A write is not sent, unless a standing approval covers it: its preview is shown, with
the command that approves it, and the exit code is 3.

  --input NAME=VALUE      An input, read as the type that the tool declares; may be repeated. A file is its path
  --inputs JSON|FILE      The inputs as an object
  --limit N               At most this many rows
  --fields A,B            Only these fields
  --login ID              Another login for the tool's site
  --wait SECONDS          How long to wait for a heal, if the site has changed; by default 300
  --max-age SECONDS       Accept a cached answer up to this old; 0 always asks the site
  --approve               Approve a write at once
  --idempotency-key KEY   Makes a write safe to repeat
  --json                  Print the API's answer instead of a table
  --csv                   Print the rows as CSV. A text that could run as a formula gets a ' in front
  --verbatim              With --csv: no text gets one. Do not open that file in a spreadsheet
  --output PATH           Where a download is saved: a file, a folder or - for standard output. By default here
  --xlsx FILE             Save the rows for a spreadsheet, with every text as it is`;

export const examples = [
  'tooldrop run droplet_shop_search --input query=basil',
  'tooldrop run droplet_shop_search --input query=basil --fields name,price --csv > basil.csv',
  'tooldrop run droplet_shop_search --input query=basil --xlsx basil.xlsx',
];

const OPTIONS = {
  ...INPUT_OPTIONS,
  ...FORMAT_OPTIONS,
  verbatim: { type: 'boolean' },
  output: { type: 'string' },
  xlsx: { type: 'string' },
  limit: { type: 'string' },
  fields: { type: 'string' },
  login: { type: 'string' },
  wait: { type: 'string' },
  'max-age': { type: 'string' },
  approve: { type: 'boolean' },
  'idempotency-key': { type: 'string' },
} as const;

export async function run(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['TOOL'], OPTIONS);
  const format = formatOf(values);
  const { xlsx, verbatim } = values;
  if (xlsx !== undefined && format !== 'table') throw new UsageFailure(`Choose --xlsx or --${format}, not both.`);
  if (verbatim && format !== 'csv') throw new UsageFailure('--verbatim goes with --csv.');
  const options = {
    limit: wholeNumber('--limit', values.limit),
    wait: wholeNumber('--wait', values.wait, 0),
    maxAge: wholeNumber('--max-age', values['max-age'], 0),
    fields: commaList(values.fields),
    login: values.login,
    idempotencyKey: values['idempotency-key'],
  };
  const api = connect(signal);
  const tool = await api.tools.get(positionals[0]!);
  const input = await withFiles(api, await readInputs(values, tool.inputSchema, signal), tool.inputSchema);
  const sheet = { columns: options.fields ?? outputFields(tool), verbatim };
  const give = async (answer: CallAnswer<unknown>): Promise<void> => {
    const { output } = values;
    const files = [answer.result].flat().filter(isKeptFile);
    // A chain's files are saved only where a place is named.
    const isSaved = output !== undefined || (format === 'table' && xlsx === undefined && isKeptFile(answer.result));
    if (output !== undefined && (files.length === 0 || (files.length > 1 && !isFolder(output))))
      throw new Failure(`--output needs a result with one file, or a folder for several. This has ${files.length}.`);
    for (const file of isSaved ? files : []) {
      const path = await saveDownload(api, file, output);
      if (output !== '-') (format === 'table' ? print : note)(oneLine(`Saved ${path} (${file.size} bytes).`));
    }
    if (output === '-' || (isSaved && format === 'table' && xlsx === undefined)) return;
    return xlsx === undefined ? printAnswer(answer, format, sheet) : saveAnswer(answer, xlsx, sheet);
  };
  const call = api.tools.run(tool.name, { input, ...options });
  // Under a standing approval the call itself sends the write.
  const answer = await withProgress('calling', tool.needsApproval ? sending(call) : call);
  if (!('approval' in answer)) return give(answer);

  const { approval } = answer;
  if (values.approve && approval.status === 'pending') {
    note(describePreview(approval));
    return give(await withProgress('sending', sending(api.approvals.approve(approval.id), approval.id)));
  }
  if (format === 'json') print(printableJson(answer));
  else (format === 'csv' ? note : print)(describePreview(approval));
  throw notRun(approval);
}

function notRun(approval: Approval): Failure {
  const { id, status, advice, expiresAt } = approval;
  if (status === 'pending') {
    const waits = `It has not run: it waits for approval ${id}, until ${localTime(expiresAt)}.`;
    return new Failure(`${waits}\n${howToDecide(approval)}`, EXIT.held);
  }
  const mayHaveRun = status === 'sending' || status === 'unknown';
  return new Failure(`Approval ${id} is ${status}. ${advice}`, mayHaveRun ? EXIT.unknown : EXIT.failed);
}
