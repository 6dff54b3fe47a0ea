import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { clearInterval, setInterval } from 'node:timers';
import { setTimeout as sleep } from 'node:timers/promises';

const REFRESH_MS = 2000;
/** A mark that is not refreshed is that of a dead process whose pid another has got. */
const STALE_MS = 60_000;

/** Each contender leaves a mark named by its pid and then looks for others, so two never both go ahead. */
export async function withLock(folder, work) {
  mkdirSync(folder, { recursive: true });
  const own = String(process.pid);
  const mark = () => writeFileSync(join(folder, own), own);
  const unmark = () => rmSync(join(folder, own), { force: true });
  for (let tries = 0; ; tries++) {
    mark();
    const holder = readdirSync(folder).find((pid) => pid !== own && isHeld(folder, pid));
    if (!holder) break;
    unmark();
    if (tries === 0) console.error(`Waiting for process ${holder}, which is setting up this folder...`);
    await sleep(200 + Math.random() * 400);
  }
  const refresh = setInterval(mark, REFRESH_MS);
  try {
    await work();
  } finally {
    clearInterval(refresh);
    unmark();
  }
}

function isHeld(folder, pid) {
  const touched = statSync(join(folder, pid), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  try {
    return Date.now() - touched < STALE_MS && process.kill(Number(pid), 0);
  } catch (error) {
    return error.code === 'EPERM';
  }
}
