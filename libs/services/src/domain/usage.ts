import type { Tokens } from '#engine/questions/answerer';
import type { AskedQuestion } from '#engine/questions/interview';

/** What a job's questions have cost. */
export interface Usage {
  questions: number;
  tokens: Tokens;
  modelMs: number;
  /** Spent waiting for the answers that agents and people gave. */
  waitedMs: number;
}

export function usageOf(questions: readonly AskedQuestion[]): Usage {
  const usage = { questions: questions.length, tokens: { prompt: 0, completion: 0 }, modelMs: 0, waitedMs: 0 };
  for (const { model, askedAt, answeredAt, answeredBy } of questions) {
    usage.tokens.prompt += model?.tokens.prompt ?? 0;
    usage.tokens.completion += model?.tokens.completion ?? 0;
    usage.modelMs += model?.ms ?? 0;
    if (answeredAt && answeredBy !== 'model')
      usage.waitedMs += Math.max(0, Date.parse(answeredAt) - Date.parse(askedAt) - (model?.ms ?? 0));
  }
  return usage;
}
