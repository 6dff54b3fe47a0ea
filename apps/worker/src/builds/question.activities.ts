import type { QuestionRepository } from '#services/questions/question.repository';

export interface QuestionActivities {
  /** Fails the job, unless its answer came and only the signal did not. */
  expireQuestion: (jobId: string, questionId: string) => Promise<void>;
}

export function questionActivities(questions: QuestionRepository): QuestionActivities {
  return { expireQuestion: (jobId, questionId) => questions.expire(jobId, questionId) };
}
