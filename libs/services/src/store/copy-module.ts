import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { cp, lstat, mkdir, realpath, rename, rm } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import { messageOf } from '#recipes';
import { ServiceError } from '../errors.js';
import { readManifest } from '../modules/manifest.js';

const MAX_FILES = 20_000;
const MAX_BYTES = 256 * 1024 * 1024;
/** toolDrop provides its SDK itself, and as a development dependency it is often a link out of the folder. */
const LEFT_OUT = /\/(\.git|node_modules\/(\.bin\/)?tooldrop)$/;

/** The copy appears whole or not at all, in place of what was there. */
export async function copyModule(folder: string, target: string): Promise<void> {
  const parent = dirname(target);
  await mkdir(parent, { recursive: true, mode: 0o700 });
  const source = await realpath(folder);
  if (`${await realpath(parent)}${sep}`.startsWith(`${source}${sep}`)) {
    throw new ServiceError('invalid_input', `${folder} holds toolDrop's home, so it cannot be copied there.`);
  }

  const [fresh, earlier] = [join(parent, `.new-${randomUUID()}`), join(parent, `.old-${randomUUID()}`)];
  try {
    await cp(source, fresh, { recursive: true, verbatimSymlinks: true, filter: withinLimits() });
    await readManifest(fresh); // a link to a file outside the folder no longer leads there
    if (existsSync(target)) await rename(target, earlier);
    await rename(fresh, target);
  } catch (cause) {
    throw new ServiceError('invalid_input', `${folder} cannot be installed: ${messageOf(cause)}`, { cause });
  } finally {
    for (const path of [fresh, earlier]) await rm(path, { recursive: true, force: true });
  }
}

function withinLimits(): (path: string) => Promise<boolean> {
  let [files, bytes] = [0, 0];
  return async (path) => {
    if (LEFT_OUT.test(path)) return false;
    const { size } = await lstat(path);
    if (++files > MAX_FILES || (bytes += size) > MAX_BYTES) {
      throw new Error(`it has more than ${MAX_FILES} files or 256 MiB.`);
    }
    return true;
  };
}
