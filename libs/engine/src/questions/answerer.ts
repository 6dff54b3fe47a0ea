import type { ProposedReader } from '#recipes';
import type { ClosedQuestion, ReaderQuestion } from './types.js';

export interface Tokens {
  prompt: number;
  completion: number;
}

/** What a model made of a question: an option's id, or why it passes the question on. */
export type Attempt<Answer = string> = { model: string; tokens: Tokens; ms: number } & (
  { answer: Answer; passedOn?: undefined } | { answer?: undefined; passedOn: string }
);

/** Whoever can answer within a stage. Agents and people answer between stages, through the job. */
export interface Answerer {
  /** Undefined if there is no model. Throws only when the signal aborts. */
  answer(question: ClosedQuestion, signal: AbortSignal): Promise<Attempt | undefined>;
  /** The reader is unchecked. */
  propose?(question: ReaderQuestion, signal: AbortSignal): Promise<Attempt<ProposedReader>>;
}
