import { EXIT, EXIT_MEANINGS } from '../failure.js';
import type { Command } from './command.js';

type Entry = [summary: string, load: () => Promise<Command>];

// Loaded on demand, so that no command pays for another's libraries.
export const GROUPS: Record<string, Record<string, Entry>> = {
  Running: {
    start: ['Run toolDrop', () => import('./start.js')],
    dashboard: ['Print a link that signs you in to the dashboard', () => import('./dashboard.js')],
    demo: ['Build and call a tool on a temporary home', () => import('./demo.js')],
    shop: ['Serve the demo shop', () => import('./shop.js')],
    doctor: ['Check the installation and the model', () => import('./doctor.js')],
    logs: ["Print the log, or a request's or a job's lines", () => import('./logs.js')],
    backup: ['Write the database and the modules to a file', () => import('./backup.js')],
    restore: ['Restore a backup', () => import('./restore.js')],
  },
  Building: {
    build: ['Build a tool from a task on a site', () => import('./build.js')],
    chain: ['Make a tool of read tools, each fed by the rows before', () => import('./chain.js')],
    record: ['Build a tool by doing the task in a browser', () => import('./record.js')],
    resume: ['Go on with a build that failed', () => import('./resume.js')],
    login: ['Add, list, test, replace or remove logins', () => import('./login.js')],
    jobs: ['List, show or cancel builds, heals and batches', () => import('./jobs.js')],
    answer: ["Answer a job's question", () => import('./answer.js')],
  },
  Calling: {
    tools: ['List the tools', () => import('./tools.js')],
    run: ['Call a tool', () => import('./run.js')],
    batch: ['Call a tool for each row of a file', () => import('./batch.js')],
    sites: ['List the sites, allow one, or limit the requests to it', () => import('./sites.js')],
    approvals: ['Approve or deny the writes that wait', () => import('./approvals.js')],
    watch: ['Call a tool on a schedule, and see what changes', () => import('./watch.js')],
    notices: ['Hear of approvals and broken tools, in a chat or by mail', () => import('./notices.js')],
  },
  Upkeep: {
    test: ['Call tools with their examples', () => import('./test.js')],
    correct: ['Say which rows a tool should give', () => import('./correct.js')],
    heal: ['Repair a tool whose site has changed', () => import('./heal.js')],
    versions: ["List or pin a tool's versions", () => import('./versions.js')],
    diff: ['Compare two versions', () => import('./diff.js')],
    rollback: ['Go back to an earlier version', () => import('./rollback.js')],
    export: ['Write all tools to a folder, or one to a file', () => import('./export.js')],
    apply: ["Verify a folder's tools here, and publish them", () => import('./apply.js')],
    import: ['Add a tool from a file', () => import('./import.js')],
    vault: ["Rotate the vault's key", () => import('./vault.js')],
  },
  People: {
    users: ['Add people, and give them roles', () => import('./users.js')],
    audit: ['Read or export who allowed and did what', () => import('./audit.js')],
  },
  Apps: {
    clients: ['Switch MCP on, and approve apps', () => import('./clients.js')],
    droplets: ['Find, install, switch and write droplets', () => import('./droplets.js')],
    mcp: ['Serve MCP on standard input and output', () => import('./mcp.js')],
  },
};

export const COMMANDS = new Map(Object.values(GROUPS).flatMap((group) => Object.entries(group)));

export function loadCommand(name: string): Promise<Command> | undefined {
  return COMMANDS.get(name)?.[1]();
}

export function overview(): string {
  const groups = Object.entries(GROUPS).map(([title, group]) =>
    [title, ...Object.entries(group).map(([name, [summary]]) => `  ${name.padEnd(10)} ${summary}`)].join('\n'),
  );
  const exitCodes = Object.entries(EXIT_MEANINGS).map(
    ([name, meaning]) => `  ${EXIT[name as keyof typeof EXIT]}  ${meaning}`,
  );
  return `Usage: tooldrop COMMAND [options]

${groups.join('\n\n')}

A first tool, while "tooldrop start" and "tooldrop shop" run:
  tooldrop build http://127.0.0.1:4750/products --task 'Search the products for a keyword, with name and price.'

"tooldrop COMMAND --help" lists a command's options, with examples.

Exit codes:
${exitCodes.join('\n')}`;
}

export function unknownCommand(name: string): string {
  const near = [...COMMANDS.keys()].filter((known) => known.slice(0, 3) === name.slice(0, 3).toLowerCase());
  return `There is no command "${name}".${near.length > 0 ? ` Did you mean "${near.join('" or "')}"?` : ''}`;
}
