import type { ToolDefinition } from '#recipes';
import type { DropletTool } from './droplet.js';

/** A file is made to be passed on, so it has no corrections that quote rows from behind a login. */
export function exportedDefinition({ definition, login }: DropletTool): ToolDefinition | undefined {
  if (!definition || login === undefined) return definition;
  const open = { ...definition };
  delete open.corrections;
  return open;
}
