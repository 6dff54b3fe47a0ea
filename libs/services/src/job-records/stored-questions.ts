import type { AskedQuestion } from '#engine/questions/interview';
import type { Cipher } from '../vault/cipher.js';
import type { JobEntity } from '../database/entities/job.entities.js';
import type { Question } from '../domain/job.js';
import { placeOf } from '../vault/sealed-columns.js';

/** They quote pages, so they are stored encrypted. */
export interface JobQuestions {
  /** From when it is put until its answer has been heard of. */
  open?: Question;
  asked: AskedQuestion[];
}

type Columns = Pick<JobEntity, 'question' | 'interview'>;

export async function sealQuestions(cipher: Cipher, jobId: string, { open, asked }: JobQuestions): Promise<Columns> {
  const interview = await cipher.seal({ open, asked }, placeOf('jobs', 'interview', jobId));
  return { interview, question: open ? { id: open.id } : null };
}

export async function openQuestions(cipher: Cipher, row: Columns & Pick<JobEntity, 'id'>): Promise<JobQuestions> {
  const { id, question, interview } = row;
  if (!interview) return { asked: [] };
  const { open, asked } = await cipher.open<JobQuestions>(interview, placeOf('jobs', 'interview', id));
  // Clearing `question` closes it without a key, as the trigger does when the job ends.
  return { open: question ? open : undefined, asked };
}
