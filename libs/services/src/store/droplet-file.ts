import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import {
  type Chain,
  type ChainFile,
  isChainFile,
  isObject,
  messageOf,
  parseChainFile,
  parseToolFile,
  type ToolDefinition,
  ToolError,
  type ToolFile,
} from '#recipes';
import { MAX_TOOLS_PER_DROPLET } from '../domain/droplet.js';
import { checkName } from '../domain/names.js';
import { ServiceError } from '../errors.js';

/** A site's compiled tools, as they are exported. */
export interface DropletFile {
  format: 1;
  droplet: string;
  /** What the Store shows of a droplet that ships with toolDrop. */
  title?: string;
  summary?: string;
  tools: { name: string; tool: ToolDefinition | Chain }[];
}

const outline = z.strictObject({
  format: z.literal(1),
  droplet: z.string(),
  title: z.string().optional(),
  summary: z.string().optional(),
  tools: z
    .array(z.strictObject({ name: z.string(), tool: z.unknown() }))
    .min(1)
    .max(MAX_TOOLS_PER_DROPLET),
});

export function isToolFile(value: unknown): boolean {
  return isObject(value) && 'tool' in value;
}

/** The file of a single tool counts as a droplet with that one. */
export function parseDropletFile(value: unknown): DropletFile {
  if (isToolFile(value)) {
    const { droplet, name, tool } = parseEither(value);
    checkName({ droplet, name });
    return { format: 1, droplet, tools: [{ name, tool }] };
  }
  const { data, error } = outline.safeParse(value);
  if (error) {
    const [{ path, message }] = error.issues as [z.core.$ZodIssue];
    throw new ServiceError('invalid_input', `It is not an exported droplet: ${path.join('.') || 'file'}: ${message}.`);
  }
  const { droplet } = data;
  const tools = data.tools.map(({ name, tool }, index) => {
    checkName({ droplet, name });
    if (data.tools.findIndex((each) => each.name === name) < index) {
      throw new ServiceError('invalid_input', `The file has two tools named ${name}.`);
    }
    try {
      return { name, tool: parseEither({ format: 1, droplet, name, tool }).tool };
    } catch (cause) {
      throw new ToolError('invalid_recipe', `${name}: ${messageOf(cause)}`, { cause });
    }
  });
  return { ...data, tools };
}

function parseEither(file: unknown): ToolFile | ChainFile {
  return isChainFile(file) ? parseChainFile(file) : parseToolFile(file);
}

export function readDropletFiles(folder: string): DropletFile[] {
  const names = readdirSync(folder).filter((name) => name.endsWith('.json'));
  return names.map((name) => parseDropletFile(JSON.parse(readFileSync(join(folder, name), 'utf8'))));
}
