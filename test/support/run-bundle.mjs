// Runs the bundle beside it, with the code that V8 compiled for an earlier process. Node does that itself from 22 on.
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import Module, { createRequire } from 'node:module';
import { join } from 'node:path';
import { Script } from 'node:vm';

const filename = join(import.meta.dirname, 'bundle.cjs');
const cache = join(import.meta.dirname, 'bundle.cache');
const require = createRequire(filename);

// Compiled code is good only under the flags that it was kept with, and the app is about to set these.
require('#services/process/heap').tuneCollector();

const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
const script = new Script(Module.wrap(readFileSync(filename, 'utf8')), { filename, cachedData });
script.runInThisContext()({}, require, {}, filename, import.meta.dirname);
if (!cachedData) {
  writeFileSync(`${cache}.${process.pid}`, script.createCachedData());
  renameSync(`${cache}.${process.pid}`, cache);
}
