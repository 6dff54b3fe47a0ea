import type { ProposedReader } from '#recipes';
import type { Proposal, QuestionKind } from './types.js';

interface Answered {
  kind: QuestionKind;
  reader?: ProposedReader;
  answeredBy?: string;
}

/** An answer about one field adds to the earlier ones. One that follows a refusal takes their place. */
export function standingReader(questions: readonly Answered[], requested?: Proposal): Proposal | undefined {
  return questions.reduce((before: Proposal | undefined, { kind, reader, answeredBy }) => {
    if (!reader) return before;
    if (answeredBy === 'model') return { ...reader, isGuess: true };
    if (!before || before.isGuess || kind === 'reader') return reader;
    return { ...(reader.rows === undefined ? before : reader), fields: { ...before.fields, ...reader.fields } };
  }, requested);
}
