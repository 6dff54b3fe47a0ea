import { countOfRows, type Question, type QuestionOption, tellingRows } from '#client';
import { Failure } from '../failure.js';
import { oneLine } from '../terminal/output.js';
import { prompt } from '../terminal/prompt.js';
import { formatTable } from '../terminal/table.js';
import { parseJsonText } from './files.js';

const ROWS_SHOWN = 5;

/** The page's text is set off by a bar, so that it cannot pass for an option. */
export function describeQuestion({ text, evidence = '', input, options = [] }: Question): string {
  return [
    oneLine(text),
    ...evidence
      .split('\n')
      .map(oneLine)
      .filter(Boolean)
      .map((line) => `  | ${line}`),
    ...(input && Object.keys(input).length > 0 ? [`  For the input ${oneLine(JSON.stringify(input))}:`] : []),
    ...options.flatMap((option, index) => [`  ${index + 1}. ${oneLine(option.label)}`, ...rowLines(option, options)]),
  ].join('\n');
}

function rowLines(option: QuestionOption, options: QuestionOption[]): string[] {
  if (!option.rows) return [];
  const shown = tellingRows(option, options).slice(0, ROWS_SHOWN);
  const isPart = shown.length < (option.rowCount ?? option.rows.length);
  const table = shown.length > 0 ? formatTable(shown).split('\n') : [];
  return [`     gives ${countOfRows(option)}${isPart ? ', among them' : ''}`, ...table.map((line) => `     | ${line}`)];
}

/** An option is named by its number, or else by its id. Other text is JSON unless the question asks for a string. */
export function readAnswer({ options, schema }: Question, typed: string): unknown {
  const text = typed.trim();
  if (!options) return schema.type === 'string' ? text : parseJsonText(text, 'The answer');
  const option = options.find((_, index) => `${index + 1}` === text) ?? options.find(({ id }) => id === text);
  if (!option) throw new Failure(`Answer with a number from 1 to ${options.length}.`);
  return option.id;
}

/** Asks on the terminal until what is typed is an answer. */
export async function promptForAnswer(
  question: Question,
  show: (line: string) => void,
  signal: AbortSignal,
): Promise<unknown> {
  for (;;) {
    const text = await prompt('Answer: ', { signal });
    try {
      if (text.trim() !== '') return readAnswer(question, text);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      show(error.message);
    }
  }
}
