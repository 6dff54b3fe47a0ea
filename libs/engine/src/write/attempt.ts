import { compileUrl, type Page, type ToolDefinition, ToolError } from '#recipes';
import { ACCOUNT_WORDS } from '../lexicon/credentials.js';
import { containing } from '../lexicon/match.js';
import type { HttpRequest } from '../net/redirects.js';
import { mayChangeSomething } from '../net/safety.js';
import { refersTo } from '../runtime/steps/references.js';
import { parentAddress } from './confirm/addresses.js';
import type { Attempt } from './confirm/types.js';
import { bodyOf } from './parts.js';
import type { Leg } from './plan.js';
import { formPageOf, sentOf } from './request.js';
import { CREATES } from './task-kind.js';
import type { WriteRun } from './write-run.js';

/**
 * The page above a form's is mostly the list or the record that will show the change, and only a reading from before
 * tells what is new on it. It is read ahead of the form, whose token another request could replace.
 */
export async function readParentPage({ before, write }: Leg, run: WriteRun): Promise<Page | undefined> {
  const opening = before.findLast((step) => step.op === 'http' || step.op === 'goto');
  const isForm = (write.form ?? write.multipart ?? write.write?.form) !== undefined;
  if (!opening || !isForm || refersTo(opening.url, 'vars')) return undefined;
  const { site, input, session } = run.options;
  try {
    const address = parentAddress(
      compileUrl(opening.url)({ site, input, session: session?.values ?? {}, loop: {}, vars: {} }),
    );
    const page = address && !mayChangeSomething(new URL(address), '') ? await run.read(address) : undefined;
    return page?.status === 200 && page.text.trimStart().startsWith('<') ? page : undefined;
  } catch (error) {
    if (error instanceof ToolError && error.code !== 'overloaded') return undefined;
    throw error;
  }
}

export function attemptOf(tool: ToolDefinition, { before, write }: Leg, run: WriteRun, request: HttpRequest): Attempt {
  const { input, session } = run.options;
  const lookedUp = before.flatMap((step) => (step.op === 'lookup' ? `vars\\.${step.as}` : []));
  const fields = Object.entries(write.form ?? write.multipart ?? {}).flatMap(([name, value]) =>
    refersTo(value, 'input', ...lookedUp) ? name : [],
  );
  const body = bodyOf(sentOf(request), write.charset);
  const isDestructive = tool.isDestructive ?? false;
  const names = [request.url.pathname, ...Object.keys(input), ...fields];
  return {
    url: request.url.href,
    formPage: formPageOf(write, run.pages),
    fields,
    sent: 'pairs' in body ? body.pairs.filter(([name]) => fields.includes(name)) : [],
    values: Object.values(input)
      .flat()
      .flatMap((value) => (typeof value === 'string' && value.trim()) || []),
    isDestructive,
    isCreating: CREATES.test(tool.summary),
    isEdit: write.write?.edits !== undefined,
    mayEndSession: isDestructive || names.some((name) => containing(ACCOUNT_WORDS).test(name)),
    hasSession: session !== undefined,
    read: (address) => run.read(address).catch(() => undefined),
  };
}
