import { expect, test } from 'vitest';
import { startEngine } from '../runtime/testing/site.js';
import { validateDraft } from './stages.js';
import { build, byBed } from './testing/building.js';
import { app, inBed } from './testing/nursery.js';

test("a browser's recipe that misses rows which the page shows neither outvotes the site's data nor stays as its fallback", async () => {
  const load = `async (bed) => ({ rows: await (await fetch('/api?' + new URLSearchParams({ bed }))).json() })`;
  const { tool, site } = await build({ '/': () => app(load), '/api': ({ query }) => inBed(query.bed) }, byBed);
  const steps = tool.fallback!.steps.map((step) =>
    step.op === 'select' ? { ...step, rows: 'li:nth-child(-n+3)' } : step,
  );
  const blind = { ...tool, fallback: { ...tool.fallback!, steps } };

  const verdict = await validateDraft(
    { url: `${site.origin}/`, task: 'List the plants.', inputs: byBed.inputs, sample: byBed.sample },
    { candidates: [blind], unusedInputs: [{ bed: 'Pond' }], failedInputs: [], unmatchedInputs: [], rejections: [] },
    { engine: startEngine(), ...site.access, report: () => undefined },
  );
  expect(verdict).toMatchObject({ passed: true, tool: { recipe: tool.recipe, fallback: undefined } });
});
