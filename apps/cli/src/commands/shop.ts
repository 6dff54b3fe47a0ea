import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { listOrdersBuild, searchProductsBuild, startDemoShop } from '#demo-shop';
import { Failure, messageOf, UsageFailure } from '../failure.js';
import { readArguments } from '../terminal/arguments.js';
import { print, printableJson } from '../terminal/output.js';

export const usage = `tooldrop shop [--port N] [--redesigned] [--examples FOLDER]

Serves the bundled demo shop until Ctrl-C.

  --port N            By default 4750
  --redesigned        Serve the design that breaks tools built from the usual one
  --examples FOLDER   Write a recording and a sample for two tasks there, for "tooldrop build"`;

export const examples = ['tooldrop shop --examples /tmp/examples', 'tooldrop shop --redesigned'];

const OPTIONS = {
  port: { type: 'string', default: '4750' },
  redesigned: { type: 'boolean' },
  examples: { type: 'string' },
} as const;

export async function run(args: string[], signal: AbortSignal): Promise<void> {
  const { values } = readArguments(args, [], OPTIONS);
  if (!/^\d+$/.test(values.port)) throw new UsageFailure(`--port takes a number, not "${values.port}".`);
  const shop = await startDemoShop({ port: Number(values.port) }).catch((error: unknown) => {
    throw new Failure(`Cannot serve on port ${values.port}: ${messageOf(error)}`);
  });
  try {
    if (values.redesigned) shop.design = 'redesigned';
    if (values.examples) writeExamples(values.examples, shop.origin);
    print(`The demo shop is at ${shop.origin}. Press Ctrl-C to stop.`);
    if (!signal.aborted) await once(signal, 'abort');
  } finally {
    await shop.close();
  }
}

function writeExamples(folder: string, origin: string): void {
  mkdirSync(folder, { recursive: true });
  for (const { name, recording, sample } of [listOrdersBuild(origin), searchProductsBuild(origin)]) {
    for (const [kind, content] of Object.entries({ recording, sample })) {
      const file = join(folder, `${name}.${kind}.json`);
      writeFileSync(file, `${printableJson(content)}\n`);
      print(`Wrote ${file}`);
    }
  }
}
