import { once } from 'node:events';
import { connect } from 'node:net';
import { Readable } from 'node:stream';
import { createContext, Script } from 'node:vm';
import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { MESSAGE_TOO_LARGE, messageReader } from '#engine/browser/chromium/bounded-messages';
import { GuardProxy } from '#engine/browser/chromium/guard-proxy';
import type { Outbound } from '#engine/net/connecting/outbound';
import { linesOf } from '#services/modules/protocol';
import { mutationsOf } from './mutations.js';
import { PARSERS } from './parsers.js';

// `npm run test:fuzz` sets FUZZ_RUNS, and then also fails an input that costs a second: that is quadratic time.
const IS_LONG = process.env.FUZZ_RUNS !== undefined;
const numRuns = Number(process.env.FUZZ_RUNS ?? 50);
const OPTIONS = { numRuns, seed: Number(process.env.FUZZ_SEED ?? 1) };
const SWELL_TO = IS_LONG ? 100_000 : 2000;
const MAX_CPU_MS = IS_LONG ? 1000 : Infinity;
const HANG_MS = 20_000;
const PATIENT = { timeout: 3_600_000 };

// A script's timeout is the one way to stop code that never yields.
const context = createContext();
const script = new Script('work()');

/** What is wrong with how `work` ended, if anything. */
function faultOf(work: () => unknown, refusals: string[]): string | undefined {
  const before = process.cpuUsage();
  try {
    script.runInContext(Object.assign(context, { work }), { timeout: HANG_MS });
  } catch (error) {
    if (!refusals.includes((error as Error).constructor.name)) return String((error as Error).stack).slice(0, 600);
  }
  const ms = process.cpuUsage(before).user / 1000;
  return ms > MAX_CPU_MS ? `It took ${Math.round(ms)} ms.` : undefined;
}

function shortened(input: unknown): string {
  return JSON.stringify(input)?.replace(/(.{1,48}?)\1{40,}/gs, '«$1 many times»');
}

it.each(PARSERS)('reads %s, or refuses them with its own error', PATIENT, (...[, seeds, read, refusal]) => {
  const refusals = refusal ? [refusal.name] : ['ToolError', 'ServiceError'];
  const faults = new Map<string, string>();
  for (const input of fc.sample(mutationsOf(seeds, SWELL_TO), OPTIONS)) {
    const fault = faultOf(() => read(input), refusals);
    if (fault) faults.set(fault.replace(/\d+ ms/, ''), `${fault}\nwith ${shortened(input)}`);
    if (faults.size > 3 || fault?.includes('timed out')) break;
  }
  expect([...faults.values()].join('\n\n')).toBe('');
  // Mutations of what is refused anyway would prove little.
  expect(seeds.filter((seed) => faultOf(() => read(seed), []) === undefined)).not.toEqual([]);
});

function inPieces(text: string, size: number): Readable {
  const bytes = Buffer.from(text);
  return Readable.from(
    Array.from({ length: bytes.length / size + 1 }, (_, at) => bytes.subarray(at * size, (at + 1) * size)),
  );
}

const pieceSize = fc.integer({ min: 1, max: 60 });

it("splits a module's messages alike however they arrive, and refuses a long one", PATIENT, async () => {
  const texts = mutationsOf(['{"type":"result","id":1,"text":"é😀"}\n{"type":"cancelling","id":2}\n'], 300);
  const splits = fc.asyncProperty(texts, pieceSize, async (text, size) => {
    const lines = Buffer.from(text).toString().split('\n');
    const read = Readable.from(linesOf(inPieces(text, size), 200)).toArray();
    if (lines.some((line) => Buffer.byteLength(line) > 200)) await expect(read).rejects.toThrow('larger than 200');
    else expect(await read).toEqual(lines.slice(0, -1));
  });
  await fc.assert(splits, OPTIONS);
});

it("passes the browser's messages on, but no large one", PATIENT, async () => {
  const message = fc.record({ id: fc.option(fc.nat(), { nil: undefined }), size: fc.constantFrom(0, 20, 400, 1000) });
  const filters = fc.asyncProperty(fc.array(message), pieceSize, async (plans, size) => {
    const sent = plans.map(({ id, size }) => ({ id, result: 'x'.repeat(size), sessionId: 'A1' }));
    const text = sent.map((each) => `${JSON.stringify(each)}\0`).join('');
    const passed: object[] = [];
    await inPieces(text, size).forEach(messageReader(300, (json) => passed.push(JSON.parse(json))));
    const error = { code: -32000, message: MESSAGE_TOO_LARGE };
    const expected = sent.flatMap<object>(({ id, result, sessionId }) => {
      if (result.length < 300) return { id, result, sessionId };
      return id === undefined ? [] : { id, error, sessionId };
    });
    expect(passed).toEqual(expected);
  });
  await fc.assert(filters, OPTIONS);
});

it('refuses or drops any SOCKS handshake that leads nowhere', PATIENT, async () => {
  // A mutated handshake may name any host, so this proxy has no way out.
  const noWayOut = { open: () => Promise.reject(new Error('no way out')) } as unknown as Outbound;
  const proxy = new GuardProxy({ privateOrigins: [] }, { ours: '127.0.0.1', theirs: '127.0.0.1' }, noWayOut);
  const port = Number(new URL(await proxy.listen()).port);
  onTestFinished(() => proxy.close());

  const shake = async (greeting: string, request: string): Promise<string> => {
    const socket = connect(port, '127.0.0.1').on('error', () => undefined);
    let answer = '';
    socket.on('data', (bytes) => (answer += bytes.toString('hex')));
    const closed = new Promise((resolve) => socket.once('close', resolve));
    socket.write(greeting, 'latin1');
    if (greeting === GREETING) await once(socket, 'data');
    socket.end(request, 'latin1');
    await closed;
    return answer;
  };
  const GREETING = '\x05\x01\x00';
  const REQUEST = '\x05\x01\x00\x03\x09shop.test\x00\x50';
  const greetings = fc.oneof(fc.constant(GREETING), mutationsOf([GREETING], 300));
  const ends = fc.asyncProperty(greetings, mutationsOf([REQUEST], 300), async (greeting, request) => {
    expect(await shake(greeting, request)).toMatch(/^(0500(0505\w{16})?)?$/);
  });
  await fc.assert(ends, OPTIONS);
  expect(await shake(GREETING, REQUEST)).toMatch(/^05000505/);
});
