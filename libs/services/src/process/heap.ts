import { setFlagsFromString } from 'node:v8';

const GROWTH_PERCENT = 20;
const GROWTH_FLAG = /^--heap[-_]growing[-_]percent/;

/** V8 reads these flags at each collection, so they can be set here, however the process was started. */
export function tuneCollector(): void {
  // Seeing many calls in flight, V8 would take their objects for lasting ones, which only a full collection frees.
  setFlagsFromString('--no-allocation-site-pretenuring');
  if (process.execArgv.some((argument) => GROWTH_FLAG.test(argument))) return;
  // On a machine with much memory, it would let garbage pile up to three times the live heap before it collects.
  setFlagsFromString(`--heap-growing-percent=${GROWTH_PERCENT}`);
}
