import type { ToolDefinition } from '#recipes';
import { partsOfDefinition } from '../vault/definition-parts.js';
import type { DropletTool } from './droplet.js';

/** A file is made to be passed on, so it has no corrections that quote rows from behind a login, and nothing of a personal one. */
export function exportedDefinition({ definition, login, privateTo }: DropletTool): ToolDefinition | undefined {
  if (!definition || login === undefined) return definition;
  const open = { ...(privateTo ? partsOfDefinition(definition).clear : definition) };
  delete open.corrections;
  return open;
}
