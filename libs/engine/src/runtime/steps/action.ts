import { type ActionStep, compileWhen, ToolError } from '#recipes';
import { downloadFrom } from '../files/from-tab.js';
import { isLastCause } from './effect.js';
import { refersTo } from './references.js';
import type { SourceStep, Surroundings } from './types.js';
import { checkedView } from '../checked-view.js';

/** Go to, click, fill, choose, press, scroll and wait. An `expect` right after one sees the page that it left. */
export function compileAction(step: ActionStep, { before, after }: Surroundings): SourceStep {
  const keepsView = isLastCause(step, { before, after });
  const isDue = step.when === undefined ? () => true : compileWhen(step.when);
  const followsInput = refersTo(before, 'input', 'vars');
  const usesInput = followsInput || refersTo(step, 'input', 'vars');
  const opensForControl = step.op === 'goto' && 'target' in (after[0] ?? {});
  return {
    kind: 'source',
    async run(frame, sink) {
      const tab = await frame.run.tab();
      if (keepsView && tab.waits.hasScripts && isDue(frame.scope)) frame.viewBefore = await tab.glance();
      if (opensForControl) tab.prepareForControls();
      try {
        await tab.perform(step, frame.scope);
      } catch (error) {
        // A control that is missing from an error page says nothing about the recipe.
        const isMissingControl = step.op !== 'goto' && error instanceof ToolError && error.code === 'recipe_failed';
        if (isMissingControl) await checkedView(tab, frame, followsInput);
        throw error;
      }
      if ('download' in step && step.download) return downloadFrom(tab, step.download, frame, usesInput);
      if (sink.hasReaders) sink.accept(await checkedView(tab, frame, usesInput));
      else if (tab.status >= 500) await checkedView(tab, frame, usesInput);
    },
  };
}
