import type { BuildContext, BuildRequest } from '../../spec/types.js';
import type { Exchange } from '../../net/types.js';
import { AnswerNeeded, type Asker, type ClosedQuestion } from '../../questions/types.js';
import { accessTo } from '../../runtime/testing/site.js';
import { inferFromCapture } from '../infer.js';

const SITE = 'http://library.test';

export const tableOf = (headers: string[], ...rows: unknown[][]) =>
  `<table><thead><tr>${headers.map((header) => `<th>${header}</th>`).join('')}</tr></thead><tbody>
  ${rows.map((row) => `<tr>${row.map((cell) => `<td>${String(cell)}</td>`).join('')}</tr>`).join('')}</tbody></table>`;

export const listOf = (...items: string[]) => `<ul>${items.map((item) => `<li>${item}</li>`).join('')}</ul>`;

/** Answers each question in turn with the option whose label has the next of these texts. */
export function answering(...labels: string[]): Asker & { asked: ClosedQuestion[] } {
  const asked: ClosedQuestion[] = [];
  return {
    asked,
    recall: () => undefined,
    ask(question) {
      const wanted = labels[asked.push(question) - 1];
      if (wanted === undefined) return Promise.reject(new AnswerNeeded(question));
      const option = question.options.find(({ label }) => label.includes(wanted));
      if (!option && wanted !== 'none') throw new Error(`No "${wanted}" in ${JSON.stringify(question.options)}`);
      return Promise.resolve(option?.id ?? wanted);
    },
  };
}

type Given = Omit<BuildRequest, 'url'> & { asker?: Asker; data?: unknown };

/** What a build without a sample makes of one page. No browser or site is needed, as long as no row's own page is. */
export async function read(body: string, { asker, data, ...request }: Given) {
  const url = `${SITE}/`;
  const loaded = { kind: 'data', method: 'GET', url: `${SITE}/api`, status: 200, body: JSON.stringify(data) };
  const exchanges = data ? [loaded as Exchange] : [];
  const html = `<!doctype html><title>Library</title><main>${body}</main>`;
  const moments = [{ action: { op: 'goto' as const, url }, exchanges, url, html, charset: 'utf-8' }];
  const engine = { fetch: () => Promise.reject(new Error('There is no site.')) };
  const context = { engine, asker, report: () => undefined } as unknown as BuildContext;
  const { inferred } = await inferFromCapture({ url, ...request }, { moments }, context, accessTo(SITE));
  return { ...inferred!, ...inferred!.picked! };
}

export async function questionOf(work: Promise<unknown>): Promise<ClosedQuestion> {
  const outcome = await work.catch((error: unknown) => error);
  if (outcome instanceof AnswerNeeded) return outcome.question;
  throw new Error(`Expected a question, but got ${outcome instanceof Error ? outcome.stack : JSON.stringify(outcome)}`);
}
