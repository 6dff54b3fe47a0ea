import type { INestApplicationContext } from '@nestjs/common';
import { Engine } from '#engine/runtime/engine';
import { warmUp } from '#engine/runtime/warm-up';
import { messageOf } from '#recipes';
import { log } from '../logging/log.js';

/** Calls work without it, so its failure must not keep the process from starting. */
export async function warmUpCalls(app: INestApplicationContext): Promise<void> {
  await warmUp(app.get(Engine).resources).catch((error: unknown) => log.info(`Did not warm up: ${messageOf(error)}`));
}
