import { setFlagsFromString } from 'node:v8';
import type { INestApplicationContext } from '@nestjs/common';
import { Engine } from '#engine/runtime/engine';
import { warmUp } from '#engine/runtime/warm-up';
import { messageOf } from '#recipes';
import { log } from '../logging/log.js';

/** How much of a function's bytecode runs before V8 asks again whether to optimize it. Its default is 67,584. */
const INTERRUPT_BUDGET = 4000;

/**
 * A call runs hundreds of short functions once each, which Node 20 would optimize only after thousands of calls. Later
 * versions have a quicker compiler in between, and no such flag.
 */
function optimizeSooner(): void {
  if (process.version.startsWith('v20.')) setFlagsFromString(`--interrupt-budget=${INTERRUPT_BUDGET}`);
}

/** Calls work without it, so its failure must not keep the process from starting. */
export async function warmUpCalls(app: INestApplicationContext): Promise<void> {
  optimizeSooner();
  await warmUp(app.get(Engine).resources).catch((error: unknown) => log.info(`Did not warm up: ${messageOf(error)}`));
}
