import type { BuildOrder } from '#client';
import { connect } from '../client/api.js';
import { BUILD_OPTIONS, readBuildOptions } from '../client/build-options.js';
import { buildTool } from '../client/builds.js';
import { UsageFailure } from '../failure.js';
import { readArguments } from '../terminal/arguments.js';
import { print, printableJson } from '../terminal/output.js';

export const usage = `tooldrop build URL --task TEXT [options]

Builds a tool, shows each stage, asks what the page leaves open, and prints the tool's name. Ctrl-C cancels the build.
The URL and the task are enough. A sample makes the result surer.

  --task TEXT          What the tool does, in plain words
  --recording FILE     A Chrome DevTools Recorder export of the task, as JSON
  --har FILE           A HAR file of the task; its cookies and tokens move to the vault
  --curl FILE          A file with the text of "Copy as cURL"; likewise
  --openapi FILE|URL   A description of the site's API, as JSON or YAML
  --login ID           A login from "tooldrop login add"
  --input NAME=VALUE   An example input: text, true or false. A name that is given twice is a list
  --inputs JSON|FILE   The example inputs as an object, with their types
  --optional A,B       The inputs that a call may leave out
  --sample JSON|FILE   A few rows that the example returns, as JSON, CSV or TSV; one object for a single record
  --fields A,B:TYPE    Without a sample: the output's fields, each a string unless it says number or boolean
  --reader JSON|FILE   Where the rows and fields are, such as {"rows": "tr.order", "fields": {"total": "td.sum"}}
  --download NAME      The tool gives a file, and this is the name under which a browser saves the example's
  --upload NAME=PATH   An example input that is a file. The tool is then a write
  --write              The task changes the site. Nothing is sent while the tool is built
  --destructive        A write that destroys something
  --droplet ID         With --name, makes the tool droplet_ID_NAME
  --name NAME
  --replace            If a tool has that name, replace it without asking
  --json               Print the finished job instead
  --dry-run            Print the request, to see how the files were read, and build nothing`;

export const examples = [
  "tooldrop build http://127.0.0.1:4750/products --task 'Search the products for a keyword, with name and price.'",
  "tooldrop build http://127.0.0.1:4750/orders --task 'List orders by status.' --input status=open --fields id,total:number",
  "tooldrop build http://127.0.0.1:4750/products --task 'Search the products.' --input query=fern --sample rows.csv",
  "tooldrop build http://127.0.0.1:4750/contact --task 'Send a message.' --write --input subject=Hello --input text=Thanks",
];

const OPTIONS = { ...BUILD_OPTIONS, 'dry-run': { type: 'boolean' } } as const;

export async function run(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['URL'], OPTIONS);
  const { task } = values;
  if (!task) throw new UsageFailure('--task is missing.');
  const order: BuildOrder = { url: positionals[0]!, ...(await readBuildOptions(values, signal)), task };
  if (!values['dry-run']) return buildTool(connect(signal), order, signal, values.json);
  // These may hold cookies, tokens and passwords.
  const left = (file: unknown): string | undefined => (file === undefined ? undefined : '(not shown)');
  print(printableJson({ ...order, recording: left(order.recording), har: left(order.har), curl: left(order.curl) }));
}
