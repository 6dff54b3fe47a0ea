import { ApiError, type Client, type Dependents } from '#client';
import { note, oneLine } from '../terminal/output.js';
import { hasTerminal } from '../terminal/prompt.js';
import { askToGoOn } from './confirm.js';

/** Names what a deletion affects, and asks first if a person is there. */
export async function confirmDeletion(api: Client, dependents: Dependents, signal: AbortSignal): Promise<void> {
  const { tools, watches, apps, approvals } = dependents;
  const watchLine = async (id: string): Promise<string> => {
    const { name, tool, input } = await api.watches.get(id);
    return `The watch ${id} (${name ?? `${tool} ${JSON.stringify(input)}`}) will fail.`;
  };
  const lines = await Promise.all([
    ...tools.map((tool) => Promise.resolve(`The tool ${tool} will fail.`)),
    ...watches.map((id) => watchLine(id).catch(ifAnothers("Somebody else's watch will fail."))),
    ...apps.map((id) =>
      api.apps
        .get(id)
        .then(({ name }) => `The app "${name}" will lose it.`, ifAnothers("Somebody else's app will lose it.")),
    ),
  ]);
  if (approvals > 0) lines.push(`Calls that wait for approval, and can then not be sent: ${approvals}.`);
  for (const line of lines) note(oneLine(line));
  if (lines.length > 0 && hasTerminal()) await askToGoOn(signal);
}

function ifAnothers(line: string): (error: unknown) => string {
  return (error) => {
    if (error instanceof ApiError && error.code === 'not_found') return line;
    throw error;
  };
}
