import type { Grant } from '#client';
import { apiUrlOf, isRefusal } from '../client/api.js';
import { Failure } from '../failure.js';
import { homeOf } from '../settings.js';
import { Home } from '../stack/home.js';
import { oneLine } from '../terminal/output.js';
import { givenKey, RequestedKey } from './app-key.js';
import { Bridge } from './bridge.js';
import { Relay } from './relay.js';
import { drain, serveUntilEnd } from './stdio.js';
import { Upstream } from './upstream.js';

interface BridgeOptions {
  compact?: boolean;
  name?: string;
  grants?: Grant[];
}

/** Serves the running toolDrop's MCP on standard input and output. */
export async function serveBridge(values: BridgeOptions, signal: AbortSignal): Promise<void> {
  const url = apiUrlOf(process.env);
  const given = process.env.TOOLDROP_APP_KEY?.trim();
  if (given && !/^[\x21-\x7e]+$/.test(given)) throw new Failure('TOOLDROP_APP_KEY has characters that no key has.');
  const introduction = (): { name: string; grants?: Grant[] } => ({
    name: oneLine(values.name ?? bridge.server.getClientVersion()?.name ?? '').slice(0, 100) || 'An MCP client',
    grants: values.grants,
  });
  const key = given ? givenKey(given) : new RequestedKey(url, new Home(homeOf(process.env)), introduction);
  const address = new URL(`${url}/mcp${values.compact ? '?mode=compact' : ''}`);
  const upstream = new Upstream(address, key);
  // An app that has yet to be approved needs a session, in which it can be told when it is.
  const relay = given ? new Relay(address, given) : undefined;
  const bridge: Bridge = new Bridge(upstream, given ? await tryKey(upstream) : undefined);

  const ending = new AbortController();
  bridge.server.oninitialized = () => void upstream.keepConnected(ending.signal);
  await serveUntilEnd(bridge.server, signal, relay);

  ending.abort();
  await drain(() => Promise.all([bridge.drained(), relay?.drained()]));
  relay?.close();
  await upstream.close();
  await bridge.server.close();
  process.stdin.destroy();
}

/** A key that is refused ends the command, with the reason. A toolDrop that is not up yet is waited for. */
async function tryKey(upstream: Upstream): Promise<string | undefined> {
  try {
    return (await upstream.connect()).getInstructions();
  } catch (error) {
    if (isRefusal(error) && error.status < 500) throw error;
    return undefined;
  }
}
