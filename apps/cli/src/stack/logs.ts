import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { copyFile, stat, truncate } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const LOG_LIMIT_BYTES = 10 * 1024 * 1024;
const CHECK_SIZE_EVERY_MS = 30_000;

export interface LogLine extends Record<string, unknown> {
  time: string;
  level: string;
  service: string;
  msg: string;
}

/** Undefined for what is not a line of the API's or the worker's log, such as the output of a crash. */
function parseLine(text: string): LogLine | undefined {
  try {
    const line = JSON.parse(text) as Partial<LogLine> | null;
    return [line?.time, line?.level, line?.service].every((part) => typeof part === 'string')
      ? (line as LogLine)
      : undefined;
  } catch {
    return undefined;
  }
}

export function readable({ time, level, service, msg = '', ...rest }: LogLine): string {
  const facts = Object.entries(rest)
    .filter(([name]) => name !== 'host' && name !== 'pid')
    .map(([name, value]) => ` ${name}=${typeof value === 'string' ? value : JSON.stringify(value)}`);
  return `${time} ${level.padEnd(5)} ${service.padEnd(6)} ${msg}${facts.length > 0 ? ' ' : ''}${facts.join('')}`;
}

/** A part's output, with its JSON lines put in words. */
export function readableOutput(output: string): string {
  return output.replace(/^\{.*$/gm, (text) => {
    const line = parseLine(text);
    return line ? readable(line) : text;
  });
}

/** Of the APIs and the workers, oldest first. With an id, only the lines that carry it. */
export function readLogs(folder: string, id?: string): LogLine[] {
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => /^(api|worker).*\.log/.test(name)) : [];
  return names
    .flatMap((name) => readFileSync(join(folder, name), 'utf8').split('\n'))
    .flatMap((text) => (text.includes(id ?? '') && parseLine(text)) || [])
    .filter((line) => id === undefined || Object.values(line).includes(id))
    .sort((one, other) => (one.time < other.time ? -1 : Number(one.time > other.time)));
}

/** Copies and empties it, since its process keeps it open. A line that is written between the two steps is lost. */
export async function rotateIfLarge(file: string): Promise<void> {
  if ((await stat(file)).size <= LOG_LIMIT_BYTES) return;
  await copyFile(file, `${file}.1`);
  await truncate(file);
}

export async function keepLogsSmall(files: string[], signal: AbortSignal): Promise<void> {
  while (await sleep(CHECK_SIZE_EVERY_MS, true, { signal, ref: false }).catch(() => false)) {
    // A log that cannot be rotated is no reason to stop toolDrop.
    await Promise.allSettled(files.map(rotateIfLarge));
  }
}
