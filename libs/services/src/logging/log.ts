import { hostname } from 'node:os';
import pino, { type LevelWithSilent, type Logger } from 'pino';

/** Lines past this are dropped, so that an output that nobody reads cannot fill the memory. */
const MAX_UNWRITTEN_BYTES = 16 * 1024 * 1024;

let contextOfLine: () => object = () => ({});

/**
 * The process's log: one JSON object a line, on standard output. It is silent until `startLog`.
 * Give it ids and codes. An error's detail can quote an input or a site, and belongs with the run or the job.
 */
export let log: Logger = pino({ enabled: false }, { write: () => undefined });

export function startLog(service: string, level: LevelWithSilent): void {
  const output = pino.destination({ dest: 1, sync: false, maxLength: MAX_UNWRITTEN_BYTES });
  // A full disk must not end the process.
  output.on('error', () => undefined);
  log = pino(
    {
      level,
      base: { service, host: hostname(), pid: process.pid },
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      mixin: () => contextOfLine(),
    },
    output,
  );
}

/** `context` is asked for each line, and must give a new object. */
export function addToEveryLine(context: () => object): void {
  contextOfLine = context;
}
