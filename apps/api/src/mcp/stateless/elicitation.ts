import type { ClientCapabilities } from '@modelcontextprotocol/server';
import type { TaskInputRequest } from '@modelcontextprotocol/server/ext/tasks';
import { isPersonsAnswer } from '#services/domain/policy';
import type { QuestionDto } from '../../jobs/questions.dto.js';

const ROWS_SHOWN = 5;

/** A job's question as this client can put it to its user, if it can. */
export function elicitationOf(
  { kind, text, input, options }: QuestionDto,
  modes: ClientCapabilities['elicitation'],
  jobPage: string,
): TaskInputRequest | undefined {
  const method = 'elicitation/create';
  // A sign-in code is a secret, which MCP's forms must not ask for.
  if (!options) return modes?.url && { method, params: { mode: 'url', message: text, url: jobPage } };
  if (!modes || (modes.url && !modes.form)) return undefined;

  const offered = options.filter(({ id }) => !isPersonsAnswer(kind, id));
  const message = [
    text,
    ...(input ? [`For the input ${JSON.stringify(input)}:`] : []),
    ...offered.flatMap(({ label, rows }) =>
      rows ? `${label} gives ${JSON.stringify(rows.slice(0, ROWS_SHOWN))}` : [],
    ),
    `The dashboard shows more${offered.length < options.length ? ', and has a further answer' : ''}.`,
  ].join('\n');
  const answer = {
    type: 'string',
    title: 'Answer',
    oneOf: offered.map(({ id, label }) => ({ const: id, title: label })),
  } as const;
  return {
    method,
    params: {
      mode: 'form',
      message,
      requestedSchema: { type: 'object', properties: { answer }, required: ['answer'] },
    },
  };
}
