import { shellWord } from '../tools/snippets.js';
import { asJson } from '../format.js';

export interface Connection {
  origin: string;
  key: string;
  /** Runs `tooldrop`. */
  command: string[];
}

interface Client {
  /** Where the text goes. */
  place: string;
  text: (connection: Connection) => string;
}

function overHttp({ origin, key }: Connection): { url: string; headers: Record<string, string> } {
  return { url: `${origin}/mcp`, headers: { Authorization: `Bearer ${key}` } };
}

export const CLIENTS: Record<string, Client> = {
  'Claude Desktop': {
    place:
      'Open Settings, Developer, Edit Config. Add this to claude_desktop_config.json, then quit Claude and open it again.',
    text: ({ origin, key, command: [command, ...args] }) =>
      asJson({
        mcpServers: {
          tooldrop: { command, args: [...args, 'mcp'], env: { TOOLDROP_URL: origin, TOOLDROP_APP_KEY: key } },
        },
      }),
  },
  'Claude Code': {
    place: 'Run this in a terminal.',
    text: ({ origin, key }) =>
      `claude mcp add --transport http tooldrop ${shellWord(`${origin}/mcp`)} --header "Authorization: Bearer ${key}"`,
  },
  Cursor: {
    place: 'Add this to ~/.cursor/mcp.json.',
    text: (connection) => asJson({ mcpServers: { tooldrop: overHttp(connection) } }),
  },
  'VS Code': {
    place: 'Run the command “MCP: Open User Configuration”, and add this.',
    text: (connection) => asJson({ servers: { tooldrop: { type: 'http', ...overHttp(connection) } } }),
  },
  Codex: {
    place: 'Add this to ~/.codex/config.toml.',
    text: ({ origin, key }) =>
      `[mcp_servers.tooldrop]\nurl = "${origin}/mcp"\nhttp_headers = { Authorization = "Bearer ${key}" }`,
  },
  'Another app': {
    place: 'Give it this Streamable HTTP address, and this header.',
    text: ({ origin, key }) => `${origin}/mcp\nAuthorization: Bearer ${key}`,
  },
};
