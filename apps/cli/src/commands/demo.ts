import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startDemoShop } from '#demo-shop';
import { clientAt } from '../client/api.js';
import { giveTour } from '../demo/tour.js';
import { startCommand } from '../settings.js';
import { Stack } from '../stack/stack.js';
import { temporaryEnvironment } from '../stack/temporary.js';
import { readArguments } from '../terminal/arguments.js';
import { formatDuration, print } from '../terminal/output.js';

export const usage = `tooldrop demo

Starts toolDrop on a temporary home, builds a tool from the bundled shop, calls it over REST and MCP, and cleans up.`;

export const examples = ['tooldrop demo'];

export async function run(args: string[], signal: AbortSignal): Promise<void> {
  readArguments(args, [], {});
  const began = performance.now();
  print('1. Start toolDrop on a temporary home, and a small shop to try it on');
  const shop = await startDemoShop();
  const home = mkdtempSync(join(tmpdir(), 'tooldrop-demo-'));
  let stack: Stack | undefined;
  try {
    const env = await temporaryEnvironment(process.env, home);
    stack = await Stack.start({ env, report: (line) => print(`  ${line}`), signal, isTemporary: true });
    print(`  API ${stack.url}, Temporal UI ${stack.temporalUiUrl}, shop ${shop.origin}`);
    print(`  Ready after ${formatDuration(performance.now() - began)}.`);
    await giveTour(clientAt(stack.url, stack.key, signal), shop, signal);
  } finally {
    await stack?.stop();
    await shop.close();
    rmSync(home, { recursive: true, force: true });
  }
  print(
    `\nThe demo took ${formatDuration(performance.now() - began)} and has cleaned up. To keep toolDrop running: ${startCommand}`,
  );
}
