import { z } from 'zod';
import {
  type Chain,
  isChainFile,
  type JsonObject,
  messageOf,
  parseChainFile,
  parseToolFile,
  type ToolDefinition,
} from '#recipes';
import { ACTS_AS, APPROVERS, DEFAULT_RULES, type DropletRules } from '../domain/policy.js';
import { MAX_CACHE_SECONDS } from '../execution/read-cache.js';
import { checkName, dropletIdFault, fullName, splitName } from '../domain/names.js';
import { ServiceError } from '../errors.js';
import { asJson } from './as-json.js';
import { parseWatchFile, type WatchFile } from './watch-file.js';

export const SITES_PATH = 'sites.json';
export const MAX_FILES = 5000;
const PATH = /^droplets\/([^/]+)\/(?:droplet|(tools|watches)\/([^/]+))\.json$/;

export interface DropletFile extends DropletRules {
  enabled: boolean;
}

/** What is as usual is left out. */
export interface ToolEntry {
  /** A name, for which each environment has a login of its own. */
  login?: string;
  enabled?: false;
  cacheSeconds?: number;
  tool: ToolDefinition | Chain;
}

export type FileContents = DropletFile | ToolEntry | WatchFile;

/** Each map is by path, in the order of the paths. */
export interface Folder {
  /** By a site's name: the address that it has in the files. */
  homes: Map<string, string>;
  droplets: Map<string, DropletFile>;
  tools: Map<string, ToolEntry>;
  watches: Map<string, WatchFile>;
}

const name = z.string().regex(/^[a-z0-9][a-z0-9_-]{0,63}$/, 'must be lower-case letters, digits, "_" and "-"');
const sitesFile = z.strictObject({ format: z.literal(1), sites: z.record(name, z.string()) });
const dropletFile = z.strictObject({
  enabled: z.boolean().default(true),
  actsAs: z.enum(ACTS_AS).default(DEFAULT_RULES.actsAs),
  approver: z.enum(APPROVERS).default(DEFAULT_RULES.approver),
});
const toolFile = z.strictObject({
  login: name.optional(),
  enabled: z.boolean().default(true),
  cacheSeconds: z.int().min(0).max(MAX_CACHE_SECONDS).default(0),
  tool: z.unknown(),
});

export function pathOfDroplet(id: string): string {
  return `droplets/${id}/droplet.json`;
}

export function pathOfTool(tool: string): string {
  const { droplet, name } = splitName(tool);
  return `droplets/${droplet}/tools/${name}.json`;
}

export function pathOfWatch(droplet: string, name: string): string {
  return `droplets/${droplet}/watches/${name}.json`;
}

export function dropletAt(path: string): string {
  return path.split('/')[1]!;
}

export function toolAt(path: string): string {
  return fullName({ droplet: dropletAt(path), name: PATH.exec(path)![3]! });
}

export function toolEntry({ login, enabled, cacheSeconds, tool }: z.infer<typeof toolFile>): ToolEntry {
  return asJson({ login, enabled: enabled && undefined, cacheSeconds: cacheSeconds || undefined, tool }) as ToolEntry;
}

/** An origin with its path prefix, as `Move` has it. */
export function parseAddress(text: string, what: string): string {
  const url = /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  if (url && !url.username && !url.password && !url.search && !url.hash && !/["'$]/.test(url.pathname))
    return url.origin + url.pathname.replace(/\/+$/, '');
  const such = 'such as https://example.com or https://example.com/shop';
  throw new ServiceError('invalid_input', `${what} must be an address with no password or query, ${such}.`);
}

export function parseHomes(file: unknown): Map<string, string> {
  return inFile(SITES_PATH, () => {
    const sites = Object.entries(sitesFile.parse(file).sites);
    const homes = new Map(sites.map(([site, address]) => [site, parseAddress(address, site)]));
    if (new Set(homes.values()).size < homes.size) throw new Error('two sites have the same address');
    return homes;
  });
}

export function parseFolder(files: JsonObject): Folder {
  const paths = Object.keys(files).sort();
  if (paths.length > MAX_FILES) throw new ServiceError('invalid_input', `A folder may have ${MAX_FILES} files.`);
  if (!paths.includes(SITES_PATH))
    throw new ServiceError('invalid_input', `There is no ${SITES_PATH}, so this is not a folder that was exported.`);
  const homes = parseHomes(files[SITES_PATH]);
  const folder: Folder = { homes, droplets: new Map(), tools: new Map(), watches: new Map() };
  for (const path of paths.filter((each) => each !== SITES_PATH)) {
    inFile(path, () => {
      const [, droplet, kind, own] = PATH.exec(path) ?? [];
      if (!droplet) throw new Error('a droplet has only droplet.json, tools/NAME.json and watches/NAME.json');
      const fault = dropletIdFault(droplet);
      if (fault) throw new Error(`the droplet's id ${fault}`);
      if (!Object.hasOwn(files, pathOfDroplet(droplet))) throw new Error(`${pathOfDroplet(droplet)} is missing`);
      if (kind === 'tools') folder.tools.set(path, parseTool(files[path], droplet, own!));
      else if (kind === 'watches') folder.watches.set(path, parseWatchFile(files[path]));
      else folder.droplets.set(path, dropletFile.parse(files[path]));
    });
  }
  return folder;
}

function parseTool(value: unknown, droplet: string, name: string): ToolEntry {
  checkName({ droplet, name });
  const entry = toolFile.parse(value);
  const file = { format: 1, droplet, name, tool: entry.tool };
  if (!isChainFile(file)) return toolEntry({ ...entry, tool: parseToolFile(file).tool });
  if (entry.login) throw new Error('a chain uses the logins of its parts');
  return toolEntry({ ...entry, tool: parseChainFile(file).tool });
}

function inFile<Result>(path: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    const fault = issue ? [z.core.toDotPath(issue.path), issue.message].filter(Boolean).join(': ') : messageOf(error);
    throw new ServiceError('invalid_input', `${path.slice(0, 200)}: ${fault.slice(0, 1000).replace(/\.$/, '')}.`);
  }
}
