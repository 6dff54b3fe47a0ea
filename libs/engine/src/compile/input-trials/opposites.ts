import { textOf, ToolError, type Page } from '#recipes';
import { pageOf } from '../../capture/pages.js';
import type { Study } from '../../probe/study.js';
import type { RowsShape } from '../../probe/types.js';
import { placesIn } from '../../solve/locate.js';
import { browserRoutes } from '../routes/browser-routes.js';

/**
 * Settles which of a select's two other options is a boolean's opposite. One that stands for either answer has rows of
 * the example, and the opposite has none. `shape` is that of the rows on the page.
 */
export async function proveOpposites(study: Study, shape: RowsShape | undefined): Promise<void> {
  const { task, prober, approach } = study;
  const rowsOn = (pages: Page[]): string[] =>
    (shape ? placesIn(shape, pages) : []).map(({ nodes }) => textOf(nodes ?? []));
  for (const binding of study.bindings) {
    const { input, lookup, opposites } = binding;
    if (!opposites) continue;
    const own = new Set(rowsOn([pageOf(approach.at(-1)!)]));
    const other = !task.inputs[input];
    const assume = (value: string): void => {
      binding.lookup = { ...lookup!, choices: { ...lookup!.choices, [String(other)]: value } };
    };
    const apart: string[] = [];
    for (const value of opposites) {
      assume(value);
      const [route] = browserRoutes(study);
      const trial = route && (await prober.observe(route, { ...task.inputs, [input]: other }));
      if (trial && !trial.error && !rowsOn(trial.pages).some((row) => own.has(row))) apart.push(value);
    }
    if (apart.length !== 1) {
      const detail = `The site does not show which option means ${other} for "${input}". Give an option's label as its example.`;
      throw new ToolError('build_failed', detail);
    }
    assume(apart[0]!);
  }
}
