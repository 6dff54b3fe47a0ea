import { compileRows, NO_SCOPE, Page, type Row } from '#recipes';
import type { Inferred } from '../../capture/types.js';
import type { Study } from '../../probe/study.js';
import { AnswerNeeded, type ClosedQuestion } from '../../questions/types.js';
import { taskOf } from '../../spec/task.js';
import type { Taught } from '../../spec/types.js';
import { withoutAsides } from '../asides.js';
import { fitExtraction } from '../extraction.js';
import { locate } from '../locate.js';

export const pageOf = (body: string) => new Page({ url: 'https://nursery.test/', text: `<h1>Stock</h1>${body}` });
export const each = <T>(rows: T[], draw: (row: T, at: number) => string) => rows.map(draw).join('');
export const line = (...cells: unknown[]) => `<tr>${each(cells, (cell) => `<td>${String(cell)}</td>`)}</tr>`;
export const table = (headers: string[], lines: string) =>
  `<table class="stock"><tr>${each(headers, (header) => `<th>${header}</th>`)}</tr>${lines}</table>`;

interface Options {
  task?: string;
  /** What other inputs gave. */
  others?: string[];
  /** What nonsense gave. */
  nonsense?: string;
  /** The example's page at the capture, and when it is read again. */
  visits?: [string, string];
  /** Pages as the browser drew them. */
  rendered?: string[];
  /** The example's input is `{ bed: '0' }`, and those of the others count on from there. */
  taught?: Taught;
  answer?: (question: ClosedQuestion) => string | undefined;
}

/** Solves a page for a sample, or for what was picked on it, with no site and no browser. A question that is not answered is thrown. */
export async function solve(
  body: string,
  given: Row[] | Inferred,
  {
    task: text = 'List the plants.',
    others = [],
    nonsense,
    rendered = [],
    visits = [body, body],
    taught,
    answer,
  }: Options = {},
) {
  const request = { url: 'https://nursery.test/', task: text, inputs: { bed: '0' }, ...taught };
  const task = Array.isArray(given) ? taskOf({ ...request, sample: given }) : taskOf(request, given);
  const seen = [body, ...others].map((each, at) => ({
    input: { bed: String(at) },
    pages: [pageOf(each)],
    isComplete: true,
  }));
  const unmatched =
    nonsense === undefined ? [] : [{ input: { bed: 'zzz' }, pages: [pageOf(nonsense)], isComplete: true }];
  const questions: ClosedQuestion[] = [];
  const ask = async (question: ClosedQuestion) => {
    questions.push(question);
    const id = answer?.(question);
    if (id === undefined) throw new AnswerNeeded(question);
    return id;
  };
  const study = {
    task,
    returns: 'list',
    moments: [],
    approach: [{ url: 'https://nursery.test/', html: pageOf(visits[0]).text }],
    prober: { readAgain: async () => pageOf(visits[1]) },
    bindings: [],
    evidence: [],
    rendered: rendered.map(pageOf),
    asker: { ask },
    report() {},
  };
  const [layout] = locate(seen[0]!.pages[0]!, task, 'list');
  const { step, guards } = await fitExtraction(
    await withoutAsides(layout!, { seen, unmatched }, study as unknown as Study),
    { seen, unmatched, shown: [], unsent: [] },
    study as unknown as Study,
  );
  const read = (other: string) => {
    const collector = compileRows(step)(NO_SCOPE);
    collector.add(pageOf(other));
    collector.finish(true);
    return collector.rows.map(({ fields }) => fields);
  };
  return { step, guards, questions, read, rows: read(body) };
}
