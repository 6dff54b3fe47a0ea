import { request } from 'undici';

const HELLO = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'benchmark', version: '1' } };

/** An MCP session over bare HTTP. The SDK's client costs more than the server, and would set the pace. */
export async function connectMcp(url, key) {
  const headers = {
    authorization: `Bearer ${key}`,
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
  };
  let lastId = 0;

  async function post(message) {
    const body = JSON.stringify({ jsonrpc: '2.0', ...message });
    const answer = await request(`${url}/mcp`, { method: 'POST', headers, body });
    const text = await answer.body.text();
    if (answer.statusCode >= 400) throw new Error(`MCP's ${message.method}: ${text}`);
    headers['mcp-session-id'] ??= answer.headers['mcp-session-id'];
    return text;
  }

  async function ask(method, params = {}) {
    const text = await post({ id: ++lastId, method, params });
    const { result, error } = JSON.parse(text.slice(text.indexOf('{')));
    if (error) throw new Error(`MCP's ${method}: ${error.message}`);
    return result;
  }

  /** Opens the stream for notifications and drops it, as a client does that ends without a word. */
  async function abandon() {
    const { body } = await request(`${url}/mcp`, { headers });
    body.on('error', () => undefined).destroy();
  }

  await ask('initialize', HELLO);
  await post({ method: 'notifications/initialized' });
  return { ask, call: (name, given) => ask('tools/call', { name, arguments: given }), abandon };
}
