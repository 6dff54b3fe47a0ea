import { setFlagsFromString } from 'node:v8';

const GROWTH_PERCENT = 20;
const GROWTH_FLAG = /^--heap[-_]growing[-_]percent/;

/**
 * On a machine with much memory, V8 lets garbage pile up to three times the live heap before it collects. V8 reads
 * this flag at each collection, so it can be set here, however the process was started.
 */
export function limitHeapGrowth(): void {
  // Seeing many calls in flight, V8 would take their objects for lasting ones, which only a full collection frees.
  setFlagsFromString('--no-allocation-site-pretenuring');
  if (process.execArgv.some((argument) => GROWTH_FLAG.test(argument))) return;
  setFlagsFromString(`--heap-growing-percent=${GROWTH_PERCENT}`);
}
