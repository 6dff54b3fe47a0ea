import {
  ApiError,
  type Client,
  countOfRows,
  type Job,
  type ProposedReader,
  type Question,
  type QuestionOption,
  tellingRows,
} from '#client';
import { Failure, messageOf } from '../failure.js';
import { oneLine } from '../terminal/output.js';
import { prompt } from '../terminal/prompt.js';
import { formatTable } from '../terminal/table.js';
import { parseJsonText } from './files.js';

const ROWS_SHOWN = 5;

/** The page's text is set off by a bar, so that it cannot pass for an option. */
export function describeQuestion({ text, evidence = '', input, options = [], outline }: Question): string {
  return [
    oneLine(text),
    ...evidence
      .split('\n')
      .map(oneLine)
      .filter(Boolean)
      .map((line) => `  | ${line}`),
    ...(input && Object.keys(input).length > 0 ? [`  For the input ${oneLine(JSON.stringify(input))}:`] : []),
    ...options.flatMap((option, index) => [`  ${index + 1}. ${oneLine(option.label)}`, ...rowLines(option, options)]),
    ...(outline ? ['  Or propose a reader: type "?" for an outline of the page, and then the reader as JSON.'] : []),
  ].join('\n');
}

/** Each line keeps its indent, and nothing else that a terminal would act on. */
export function describeOutline(outline: string): string {
  return outline.replace(/^( *)(.*)$/gm, (_, indent: string, line: string) => indent + oneLine(line));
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

/** Sends what was typed: an answer or, where the question takes one, a reader as JSON. */
export function sendReply(api: Client, jobId: string, question: Question, typed: string): Promise<Job> {
  if (question.outline && typed.trim().startsWith('{'))
    return api.jobs.propose(jobId, question.id, parseJsonText(typed, 'The reader') as ProposedReader);
  return api.jobs.answer(jobId, question.id, readAnswer(question, typed));
}

/** Asks on the terminal until what is typed is taken. */
export async function promptForReply(
  api: Client,
  jobId: string,
  question: Question,
  show: (line: string) => void,
  signal: AbortSignal,
): Promise<Job> {
  for (;;) {
    const text = (await prompt('Answer: ', { signal })).trim();
    try {
      if (text === '?' && question.outline) show(describeOutline(question.outline));
      else if (text !== '') return await sendReply(api, jobId, question, text);
    } catch (error) {
      const isSlip = error instanceof ApiError ? error.code === 'invalid_input' : error instanceof Failure;
      if (!isSlip) throw error;
      show(oneLine(messageOf(error)));
    }
  }
}
