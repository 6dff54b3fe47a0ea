import { isDeepStrictEqual } from 'node:util';
import {
  type Chain,
  type ChainDefinition,
  type JsonObject,
  messageOf,
  planChain,
  propertiesIn,
  requiredIn,
  type ToolDefinition,
  typesIn,
} from '#recipes';
import type { DropletTool } from '../domain/droplet.js';
import { splitName } from '../domain/names.js';
import { examplesAreUnreadable } from '../catalog/stored-version.js';
import { ServiceError } from '../errors.js';
import { isRead } from '../domain/health.js';
import type { Version } from '../domain/version.js';

/** What a chain may be told of the tool that has a name. A module's tool has no definition, and neither has a chain. */
export type FindPart = (name: string) => { definition?: ToolDefinition; inputSchema?: JsonObject } | undefined;

/** Refuses a chain whose parts are missing, are not read tools of a site, or do not fit it. */
export function planWith(chain: Chain, find: FindPart): ChainDefinition {
  const parts = chain.chain.map(({ tool }) => {
    const { definition, inputSchema } = find(tool) ?? refuse(`There is no tool named "${tool}".`);
    if (!definition) refuse(`${tool} is a chain or a module's tool, and a chain is made of tools that read a site.`);
    if (!isRead(definition)) refuse(`${tool} changes its site, and a chain is made of read tools.`);
    // A tool of the catalog shows no examples that came of a personal login.
    return { ...definition, inputSchema: inputSchema ?? definition.inputSchema };
  });
  return planChain(chain, parts);
}

/** The chain as its parts are now, or why they no longer give what its callers were promised. */
export function replan(saved: ChainDefinition, find: FindPart): ChainDefinition | string {
  const gone = saved.chain.find(({ tool }) => !find(tool));
  if (gone) return `Its part ${gone.tool} has been deleted.`;
  try {
    const now = planWith(saved, find);
    const change = changeBetween(saved, now);
    return change ? `One of its parts has changed, so that ${change}.` : now;
  } catch (error) {
    return `One of its parts has changed: ${messageOf(error).replace(/\.$/, '')}.`;
  }
}

export function chainIsBroken({ name, fault }: DropletTool): ServiceError {
  const remedy = { action: 'mend_chain', id: name } as const;
  return new ServiceError('conflict', `The chain ${name} cannot run. ${fault}`, { remedy });
}

/** The same object as `before` while neither the chain nor any of its parts has another version. */
export function chainTool(
  version: Version<ChainDefinition>,
  find: (name: string) => DropletTool | undefined,
  before?: DropletTool,
): DropletTool {
  const { id, tool: name, number, definition: saved, isUnreadable } = version;
  const parts = saved.chain.flatMap(({ tool }) => find(tool) ?? []);
  const isSame = before?.parts?.length === parts.length && parts.every((part, at) => part === before.parts![at]);
  if (before?.revision === id && isSame) return before;

  const now = isUnreadable ? examplesAreUnreadable(version).message : replan(saved, find);
  const [chain, fault] = typeof now === 'string' ? [saved, now] : [now, undefined];
  const { title, summary, authority, inputSchema, outputSchema } = chain;
  return {
    name,
    droplet: splitName(name).droplet,
    title,
    summary,
    authority,
    isDestructive: false,
    version: number,
    revision: id,
    inputSchema,
    outputSchema,
    chain,
    parts,
    fault,
    call: () => Promise.reject(new Error('A chain is run part by part, by CallsService.')),
  };
}

function changeBetween(saved: ChainDefinition, now: ChainDefinition): string | undefined {
  if (saved.outputSchema.type !== now.outputSchema.type) {
    return `it would give ${now.outputSchema.type === 'array' ? 'a list in place of one record' : 'one record in place of a list'}`;
  }
  const needed = requiredIn(now.inputSchema).find((name) => !requiredIn(saved.inputSchema).includes(name));
  if (needed !== undefined) return `it would need the input ${JSON.stringify(needed)}`;
  const sourceOf = (field: string): string => saved.chain.find(({ fields }) => Object.hasOwn(fields!, field))!.tool;
  for (const side of ['inputSchema', 'outputSchema'] as const) {
    const present = propertiesIn(now[side]);
    for (const [name, schema] of propertiesIn(saved[side])) {
      if (isDeepStrictEqual(typesIn(schema), typesIn(present.get(name)))) continue;
      const what = side === 'inputSchema' ? `the input "${name}"` : `the field "${name}", from ${sourceOf(name)},`;
      return `${what} would have another type`;
    }
  }
  return undefined;
}

function refuse(detail: string): never {
  throw new ServiceError('invalid_input', detail);
}
