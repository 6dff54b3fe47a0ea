import { existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { ExportedFolder, Json } from '#client';
import { Failure } from '../failure.js';
import { printableJson } from '../terminal/output.js';
import { readJsonFile } from './files.js';

const SITES = 'sites.json';
const OWN_PATH = /^(sites|droplets\/[\w-]+\/(droplet|(tools|watches)\/[^/\\]+))\.json$/;

export function readSitesFile(folder: string): Promise<Json | undefined> {
  return existsSync(join(folder, SITES)) ? readJsonFile(join(folder, SITES)) : Promise.resolve(undefined);
}

/** Other files, such as a README, are the user's own. */
export async function readFolder(folder: string): Promise<Record<string, Json>> {
  const sites = await readSitesFile(folder);
  if (sites === undefined) throw new Failure(`${folder} has no ${SITES}. "tooldrop export ${folder}" writes a folder.`);
  const files: Record<string, Json> = { [SITES]: sites };
  const droplets = join(folder, 'droplets');
  for (const name of existsSync(droplets) ? await readdir(droplets, { recursive: true }) : []) {
    const path = `droplets/${name.replaceAll(sep, '/')}`;
    if (path.endsWith('.json') && !path.includes('/.')) files[path] = await readJsonFile(join(folder, path));
  }
  return files;
}

/** A file that says the same already is left as it was saved. Gives a line for each that has changed. */
export async function writeFolder(folder: string, { files, removed }: ExportedFolder): Promise<string[]> {
  const stray = [...Object.keys(files), ...removed].find((path) => !OWN_PATH.test(path));
  if (stray !== undefined) throw new Failure(`toolDrop named a file that no folder has: ${stray}`);
  const lines: string[] = [];
  for (const [path, value] of Object.entries(files)) {
    const target = join(folder, path);
    const isThere = existsSync(target);
    if (isThere && isDeepStrictEqual(await readJsonFile(target).catch(() => undefined), value)) continue;
    await mkdir(dirname(target), { recursive: true });
    await writeFile(`${target}.part`, `${printableJson(value)}\n`);
    await rename(`${target}.part`, target);
    lines.push(`${isThere ? 'changed' : 'added  '}  ${path}`);
  }
  for (const path of removed.filter((each) => existsSync(join(folder, each)))) {
    await rm(join(folder, path));
    lines.push(`removed  ${path}`);
  }
  return lines;
}
