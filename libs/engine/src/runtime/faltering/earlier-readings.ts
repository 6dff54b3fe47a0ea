import type { JsonObject } from '#recipes';
import { isSameInput } from '../canary.js';
import { digest } from '../checks/values.js';
import type { RunOptions, RunResult } from '../types.js';
import type { Earlier } from '../doubts.js';

type Question = Pick<RunOptions, 'input' | 'limit' | 'session'>;

const MAX_QUESTIONS = 2000;
const MAX_CHARACTERS = 500_000;

const keyOf = ({ input, limit }: Question): string => digest(JSON.stringify([input, limit]));

/** What one recipe last read for each question, as digests. It tells at no request what a new reading may have lost. */
export class EarlierReadings {
  private readonly readings = new Map<string, Earlier & Pick<Question, 'session'>>();
  private characters = 0;

  constructor(private readonly examples: readonly JsonObject[]) {}

  recall(question: Question): Earlier {
    const reading = this.readings.get(keyOf(question));
    if (reading && reading.session === question.session) return reading;
    return { hadRows: this.examples.some((example) => isSameInput(example, question.input)) || undefined };
  }

  keep(question: Question, { records, order = '' }: RunResult): void {
    if (this.readings.size >= MAX_QUESTIONS || this.characters > MAX_CHARACTERS) {
      this.readings.clear();
      this.characters = 0;
    }
    const key = keyOf(question);
    this.characters += order.length - (this.readings.get(key)?.order?.length ?? 0);
    this.readings.set(key, { hadRows: records > 0, order, session: question.session });
  }
}
