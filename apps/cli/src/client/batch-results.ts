import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { extname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { ApiError, type BatchResults, type Client, RESULT_FORMATS, type ResultFormat, resultsFile } from '#client';
import { Failure, messageOf, UsageFailure } from '../failure.js';
import { printable, setStatus } from '../terminal/output.js';
import { patiently } from './outages.js';

export const RESULT_OPTIONS = {
  output: { type: 'string', short: 'o' },
  format: { type: 'string' },
  verbatim: { type: 'boolean' },
  failed: { type: 'boolean' },
} as const;

const PAGE = 500;

export interface Destination {
  format: ResultFormat;
  output?: string;
  verbatim?: boolean;
  failed?: boolean;
}

export function destinationOf(options: Omit<Destination, 'format'> & { format?: string }): Destination {
  const { output, verbatim } = options;
  const named = options.format ?? (output === undefined ? 'csv' : extname(output).slice(1).toLowerCase());
  const format = RESULT_FORMATS.find((each) => each === named);
  if (!format) throw new UsageFailure(`--format, or else the end of --output, must be ${RESULT_FORMATS.join(', ')}.`);
  if (format === 'xlsx' && output === undefined) throw new UsageFailure('A workbook needs --output.');
  if (verbatim && format !== 'csv') throw new UsageFailure('--verbatim goes with CSV.');
  return { ...options, format };
}

/** A page at a time. The file takes its name only once it is whole. */
export async function writeResults(api: Client, id: string, to: Destination, signal: AbortSignal): Promise<void> {
  const { output, format, verbatim, failed } = to;
  const readPage = async (cursor?: string): Promise<BatchResults> => {
    const query = { cursor, limit: PAGE, status: failed ? ('failed' as const) : undefined };
    const page = await patiently(() => api.batches.results(id, query), signal);
    return output === undefined && process.stdout.isTTY ? forTerminal(page) : page;
  };
  const pieces = resultsFile(readPage, format, { verbatim });
  setStatus('');
  if (output === undefined) return pipeline(pieces, process.stdout, { end: false });

  const unfinished = `${output}.${process.pid}.part`;
  try {
    await pipeline(pieces, createWriteStream(unfinished));
    await rename(unfinished, output);
  } catch (error) {
    await rm(unfinished, { force: true });
    if (error instanceof ApiError || signal.aborted) throw error;
    const cause = messageOf(error).replaceAll(unfinished, output);
    throw new Failure(`Cannot write ${output}: ${cause}\n"tooldrop batch results ${id}" gives them again.`);
  }
}

function forTerminal(page: BatchResults): BatchResults {
  const clean = (_key: string, value: unknown): unknown => (typeof value === 'string' ? printable(value) : value);
  return JSON.parse(JSON.stringify(page), clean) as BatchResults;
}
