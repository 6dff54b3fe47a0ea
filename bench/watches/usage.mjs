import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { liveRecords } from '../../dist/apps/cli/src/processes/records.js';
import { familyOf } from '../../dist/apps/cli/src/processes/table.js';

const TICKS_PER_SECOND = 100;

/** The CPU seconds and the memory of each of the stack's parts, with its children. Only Linux tells. */
export function usageOf(stack) {
  if (process.platform !== 'linux') return {};
  return Object.fromEntries(
    liveRecords(stack.home.records).map((record) => {
      const family = familyOf(record);
      const sum = (measure) => family.reduce((total, { pid }) => total + measure(pid), 0);
      return [basename(record.file).split('.')[0], { cpuSeconds: sum(cpuSecondsOf), megabytes: sum(megabytesOf) }];
    }),
  );
}

/** Its own, and that of its children that have ended. */
export function cpuSecondsOf(pid) {
  const stat = readProc(pid, 'stat');
  const ticks = stat
    .slice(stat.lastIndexOf(')') + 2)
    .split(' ')
    .slice(11, 15);
  return ticks.reduce((sum, each) => sum + Number(each), 0) / TICKS_PER_SECOND;
}

/** The proportional set size, which counts shared pages once. */
function megabytesOf(pid) {
  return Number(/^Pss: +(\d+)/m.exec(readProc(pid, 'smaps_rollup'))?.[1] ?? 0) / 1024;
}

function readProc(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return ''; // it has just ended
  }
}
