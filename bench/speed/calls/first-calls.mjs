// Times a tool, its script and a proxy from their very first call, and only then compares what they gave.
import { deepStrictEqual } from 'node:assert';
import { request } from 'undici';
import { callTool, SCRIPTS } from '../support/shop-scripts.mjs';
import { takeTurns } from '../support/timing.mjs';

const { site, format, url, proxy, headers, input, calls } = JSON.parse(process.argv[2]);
// The HTTP client that both use sets itself up in its first request, which would count against whoever goes first.
await (await request(site)).body.dump();

const [answers, lists, passedOn] = [[], [], []];
const times = await takeTurns(
  {
    ours: async () => answers.push(await callTool(url, headers, input)),
    theirs: async () => lists.push(await SCRIPTS[format](site, input)),
    proxy: async () => passedOn.push(await callTool(proxy, headers, input)),
  },
  calls,
);
for (const each of [answers, passedOn]) each.forEach(({ result }, at) => deepStrictEqual(result, lists[at]));
deepStrictEqual(answers.at(-1).meta.requests, 1);
process.send({ times });
