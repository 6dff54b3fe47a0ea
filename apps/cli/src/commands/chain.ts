import { type ChainStep, outputFields } from '#client';
import { connect } from '../client/api.js';
import { UsageFailure } from '../failure.js';
import { readArguments } from '../terminal/arguments.js';
import { note, oneLine, print } from '../terminal/output.js';

export const usage = `tooldrop chain NAME TOOL [INPUT=VALUE...] TOOL INPUT=VALUE... [options]

Makes a tool of read tools, and prints its name. The first is called once, and each later one for every row so far. In a
VALUE, {{row.x}} is a field of that row and {{input.x}} an input of the chain. The first tool's other inputs become the
chain's. To choose or rename fields, change the file of "tooldrop export" and import it.

  --if-none keep|drop|fail   For a row that a later tool has nothing for; by default it is kept, with empty fields
  --droplet ID               By default that of the first tool
  --title TEXT
  --summary TEXT
  --replace                  Make it the next version of the chain of that name`;

export const examples = [
  "tooldrop chain order_customers droplet_shop_list_orders droplet_crm_get_customer 'name={{row.customer}}'",
];

const OPTIONS = {
  'if-none': { type: 'string' },
  droplet: { type: 'string' },
  title: { type: 'string' },
  summary: { type: 'string' },
  replace: { type: 'boolean' },
} as const;

export async function run(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['NAME', 'TOOL', '[MORE...]'], OPTIONS);
  const { 'if-none': ifNone, ...order } = values;
  const [name, ...words] = positionals as [string, ...string[]];
  const chain: ChainStep[] = [];
  for (const word of words) {
    const [, input, value] = /^([^=]+)=(.*)$/s.exec(word) ?? [];
    const step = chain.at(-1);
    if (input === undefined) chain.push({ tool: word, ...(step && { ifNone: ifNone as ChainStep['ifNone'] }) });
    else if (step) step.input = { ...step.input, [input]: value! };
    else throw new UsageFailure(`"${word}" must come after the tool whose input it is.`);
  }
  const tool = await connect(signal).tools.chain({ name, chain, ...order });
  const inputs = Object.keys(tool.inputSchema.properties ?? {}).join(', ') || 'no input';
  note(oneLine(`Saved as version ${tool.version}. It takes ${inputs}, and gives ${outputFields(tool).join(', ')}.`));
  print(tool.name);
}
