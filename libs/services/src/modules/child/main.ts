// The process in which one droplet module runs. It loads no library, so that it starts quickly and stays small.
import { Socket } from 'node:net';
import { pathToFileURL } from 'node:url';
import { CHANNEL_DESCRIPTOR, type FromModule, linesOf, type ToModule } from '../protocol.js';
import { forbidSignals } from './forbid-signals.js';
import { describeError, Runner } from './runner.js';
import { StorageClient } from './storage-client.js';

const channel = new Socket({ fd: CHANNEL_DESCRIPTOR });
const send = (message: FromModule): void => void channel.write(`${JSON.stringify(message)}\n`);
const storage = new StorageClient(send);
const runner = new Runner(storage, send);

function crash(error: unknown): void {
  console.error(error);
  send({ type: 'crashed', message: describeError(error) });
}

async function load(path: string): Promise<void> {
  const exported = ((await import(pathToFileURL(path).href)) as { default?: unknown }).default;
  if (typeof exported !== 'object' || exported === null) throw new Error('its default export is not an object');
  await runner.start(exported);
}

if (!process.execArgv.includes('--allow-child-process')) forbidSignals();
process.on('uncaughtException', crash);
channel.on('error', () => process.exit());
load(process.argv[2]!).catch(crash);

for await (const line of linesOf(channel, Infinity)) {
  const message = JSON.parse(line) as ToModule;
  if (message.type === 'describe') runner.describe();
  else if (message.type === 'run') void runner.run(message.id, message.task);
  else if (message.type === 'cancel') runner.cancel(message.id);
  else storage.settle(message);
}
process.exit();
