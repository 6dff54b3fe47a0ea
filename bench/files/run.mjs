// The memory that a download of 200 MB adds to the API, as it is kept and as it is served: npm run bench:files
import { strictEqual } from 'node:assert';
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { performance } from 'node:perf_hooks';
import { Client } from '#client';
import { FILE_RESULT } from '#recipes';
import { runOnStack } from '../on-stack.mjs';
import { startServer } from '../speed/support/child.mjs';
import { accessTo } from '../speed/support/stack.mjs';

const [MEGABYTES, TARGET] = [200, 100];

function toolAt(site) {
  const step = { op: 'http', url: '{{site}}/file', query: { megabytes: '{{input.megabytes}}' }, download: {} };
  return {
    title: 'Download data',
    summary: 'Downloads a file of a given size.',
    authority: 'read',
    site,
    origins: [site],
    inputSchema: { type: 'object', properties: { megabytes: { type: 'number' } } },
    outputSchema: FILE_RESULT,
    recipe: { strategy: 'http_replay', steps: [step] },
    examples: [],
  };
}

await runOnStack(async (stack) => {
  const api = new Client({ url: stack.url, key: stack.key });
  const site = await startServer(new URL('site.mjs', import.meta.url));
  const { name } = await api.tools.import({ format: 1, droplet: 'bench', name: 'file', tool: toolAt(site.origin) });
  const pid = accessTo(stack).pidOf('api');
  const resident = (kind) =>
    new RegExp(`${kind}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] * 1024e-6;

  async function download(megabytes) {
    const began = performance.now();
    const { result } = await api.tools.run(name, { input: { megabytes } });
    const [kept, keptAt] = [resident('VmHWM'), performance.now()];
    const hash = createHash('sha256');
    for await (const chunk of await api.files.read(result.url)) hash.update(chunk);
    const { sha256 } = await site.ask({});
    strictEqual(result.sha256, sha256);
    strictEqual(hash.digest('hex'), sha256);
    return {
      kept,
      served: resident('VmHWM'),
      seconds: [keptAt - began, performance.now() - keptAt].map((ms) => (ms / 1000).toFixed(1)),
    };
  }

  await download(1);
  // The kernel keeps the peak, so none falls between two samples. This resets it.
  writeFileSync(`/proc/${pid}/clear_refs`, '5');
  const before = resident('VmRSS');
  const { kept, served, seconds } = await download(MEGABYTES);
  const added = (peak) => `${Math.round(peak - before)} MB`;
  console.log(`The API has ${Math.round(before)} MB. A file of ${MEGABYTES} MB adds at most (target ${TARGET} MB):`);
  console.log(
    `${added(kept)} while it is kept (${seconds[0]} s), ${added(served)} until it is served (${seconds[1]} s)`,
  );
  return served - before < TARGET;
});
