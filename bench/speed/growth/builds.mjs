// Whole builds, from the example to the verified tool. The time includes the browser's; the memory is the worker's.
import { strictEqual } from 'node:assert';
import { build } from '../support/build.mjs';
import { requestFor } from './compiler.mjs';

export function casesOf(context) {
  const { origin, engine, access } = context;
  const prepare = (rows) => async () => {
    const tool = await build(requestFor(`${origin}/table/rows/${rows}?query=ferns`), context);
    strictEqual((await engine.load(tool).call({ query: 'herbs' }, access)).result.length, rows);
  };
  return [{ what: 'A build of a table', unit: 'rows', size: 500, isSlow: true, prepare }];
}
