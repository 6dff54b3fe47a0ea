import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, statSync, writeFileSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { LOG_LIMIT_BYTES, readableOutput, readLogs, rotateIfLarge } from './logs.js';

const folder = mkdtempSync(join(tmpdir(), 'tooldrop-logs-'));
afterAll(() => rmSync(folder, { recursive: true }));

const line = (time: string, more: object) =>
  `${JSON.stringify({ level: 'warn', time, service: 'api', pid: 7, msg: 'Call failed', ...more })}\n`;

it('puts JSON lines in words, and leaves other output as it is', () => {
  expect(readableOutput(`${line('T1', { code: 'timeout' })}{broken\nThe API cannot run`)).toBe(
    'T1 warn  api    Call failed  code=timeout\n{broken\nThe API cannot run',
  );
});

it('finds the lines with an id in all files, in order of time', () => {
  writeFileSync(join(folder, 'api.log'), `${line('T3', { job: 'a' })}a crash\n${line('T4', { job: 'ab' })}`);
  writeFileSync(join(folder, 'api.log.1'), line('T1', { requestId: 'a' }));
  writeFileSync(join(folder, 'worker.log'), line('T2', { job: 'a' }));
  expect(readLogs(folder, 'a').map(({ time }) => time)).toEqual(['T1', 'T2', 'T3']);
});

it('sets a large log aside while its process goes on writing', async () => {
  const file = join(folder, 'postgres.log');
  const log = openSync(file, 'a');
  writeSync(log, Buffer.alloc(LOG_LIMIT_BYTES + 1));
  await rotateIfLarge(file);
  writeSync(log, 'next');
  closeSync(log);
  await rotateIfLarge(file);
  expect([readFileSync(file, 'utf8'), statSync(`${file}.1`).size]).toEqual(['next', LOG_LIMIT_BYTES + 1]);
});
