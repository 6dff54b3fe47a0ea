import type { Chain, ToolDefinition } from '#recipes';
import { partsOfDefinition } from '../vault/definition-parts.js';
import type { DropletTool } from '../domain/droplet.js';

/** What a tool's file holds. A chain takes its schemas from its parts again when it is imported. */
export function exportedTool(tool: DropletTool): ToolDefinition | Chain | undefined {
  const { chain } = tool;
  return chain ? { title: chain.title, summary: chain.summary, chain: chain.chain } : exportedDefinition(tool);
}

/** A file is made to be passed on, so it has no corrections that quote rows from behind a login, and nothing of a personal one. */
export function exportedDefinition({ definition, login, privateTo }: DropletTool): ToolDefinition | undefined {
  if (!definition || login === undefined) return definition;
  const open = { ...(privateTo ? partsOfDefinition(definition, { hasLogin: true }).clear : definition) };
  delete open.corrections;
  return open;
}
