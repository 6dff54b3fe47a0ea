import { NOBODY, ONLY_READS, type Asker, type HeldControl } from '../questions/types.js';
import { isPaged } from '../spec/definition.js';
import type { BuildContext } from '../spec/types.js';
import { inputKey } from './memories.js';
import type { HealRequest } from './types.js';

/** Why the control has evidently taken the place of one that the tool used, if it has. */
function precedentOf(control: HeldControl, { tool, results }: HealRequest): string | undefined {
  if (control.role === 'search') return tool.postsSearch ? 'the search was a POST before, too' : undefined;
  const before = results.find(({ input }) => inputKey(input) === inputKey(control.input));
  const count = before?.end?.count ?? before?.rows.length ?? 0;
  if (count > control.rows) return `the list had ${count} rows, and nothing else leads past the first ${control.rows}`;
  const hadPages = [tool.recipe, tool.fallback].some((recipe) => recipe && isPaged(recipe));
  return hadPages && control.marksFullPages ? 'the list had pages, and only full ones have this button' : undefined;
}

/** A heal knows what the tool did before, which a build does not. That shows some POST requests to be reads. */
export function withPrecedents(request: HealRequest, context: BuildContext): BuildContext {
  const others = context.asker ?? NOBODY;
  const shown = new Set<string>();
  const asker: Asker = {
    recall: (key) => others.recall(key) ?? (shown.has(key) ? ONLY_READS : undefined),
    ask(question) {
      const { key, control } = question;
      const reason = control && asker.recall(key) === undefined && precedentOf(control, request);
      if (reason) {
        context.report(`the ${control.role} is sent, since ${reason}`);
        shown.add(key);
      }
      return shown.has(key) ? Promise.resolve(ONLY_READS) : others.ask(question);
    },
  };
  return { ...context, asker };
}
