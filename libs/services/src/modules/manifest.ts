import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, join, relative, resolve } from 'node:path';
import semver from 'semver';
import { z } from 'zod';
import { messageOf, textOfFile } from '#recipes';
import { API_VERSION, type DropletManifest } from '#sdk';
import { dropletIdFault } from '../domain/names.js';
import { ServiceError } from '../errors.js';
import { permissionsSchema } from './permissions.js';

const MAX_MANIFEST_BYTES = 64 * 1024;
/** The version that brought tools for AI apps. */
const FIRST_API_WITH_TOOLS = '1.21.0';

const words = (max: number): z.ZodString =>
  z.string('must be text').trim().min(1, 'is empty').max(max, `has more than ${max} characters`);
const VERSION_RULE = `must be a version such as "${API_VERSION}"`;
const manifestSchema = z.object(
  {
    id: z.string('must be text'),
    title: words(200),
    summary: words(2000),
    minAPI: z.string(VERSION_RULE).regex(/^(0|[1-9]\d{0,8})(\.(0|[1-9]\d{0,8})){0,2}$/, VERSION_RULE),
    main: words(500),
    permissions: permissionsSchema.optional(),
  },
  'must be an object',
);

export interface ModuleFolder extends DropletManifest {
  folder: string;
  /** The full path. */
  main: string;
}

/** A folder that is no droplet. */
export interface BrokenFolder {
  name: string;
  folder: string;
  problem: string;
}

export async function readManifest(folder: string): Promise<ModuleFolder> {
  const refuse = (fault: string): ServiceError => new ServiceError('invalid_input', `droplet.json ${fault}.`);
  const path = join(folder, 'droplet.json');
  const file = await stat(path).catch(() => undefined);
  if (!file?.isFile()) throw refuse(`is not in ${folder}`);
  if (file.size > MAX_MANIFEST_BYTES) throw refuse('is larger than 64 KiB');

  let value: unknown;
  try {
    value = JSON.parse(textOfFile(await readFile(path)));
  } catch (error) {
    throw refuse(`cannot be read as JSON: ${messageOf(error)}`);
  }
  const { data, error } = manifestSchema.safeParse(value);
  if (error)
    throw refuse(
      `does not fit: ${error.issues.map((each) => `${each.path.join() || 'it'} ${each.message}`).join('; ')}`,
    );
  const idFault = dropletIdFault(data.id);
  if (idFault) throw refuse(`does not fit: id ${idFault}`);

  const main = resolve(folder, data.main);
  const isFile = (await stat(main).catch(() => undefined))?.isFile();
  if (!isFile || relative(folder, main).startsWith('../')) throw refuse(`names "${data.main}", no file of its folder`);
  return { ...data, folder, main };
}

/** The folders in `parent`, by name. Hidden ones are installations under way. */
export async function findModules(parent: string): Promise<(ModuleFolder | BrokenFolder)[]> {
  const entries = await readdir(parent, { withFileTypes: true }).catch(() => []);
  const folders = entries
    .filter((entry) => !entry.isFile() && !entry.name.startsWith('.') && entry.name !== 'node_modules')
    .map(({ name }) => join(parent, name))
    .sort();
  return Promise.all(
    folders.map((folder) =>
      readManifest(folder).catch((error: unknown) => ({ name: basename(folder), folder, problem: messageOf(error) })),
    ),
  );
}

/** Why it cannot run here at all. */
export function apiProblem({ minAPI }: DropletManifest): string | undefined {
  if (!semver.gt(semver.coerce(minAPI)!, API_VERSION)) return undefined;
  return `It needs droplet API ${minAPI}, and this toolDrop has ${API_VERSION}.`;
}

/** Why it may offer actions but no tools. */
export function toolsProblem({ minAPI }: DropletManifest): string | undefined {
  if (!semver.lt(semver.coerce(minAPI)!, FIRST_API_WITH_TOOLS)) return undefined;
  return `tools need minAPI ${FIRST_API_WITH_TOOLS}, and droplet.json declares ${minAPI}`;
}
