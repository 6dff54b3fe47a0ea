import { randomUUID } from 'node:crypto';
import { type ProposedReader, ToolError } from '#recipes';
import type { Redact } from '../session/redact.js';
import type { Answerer, Tokens } from './answerer.js';
import { withRowsWithin } from './option-rows.js';
import { hideIn, withoutRandomWords } from './secrets.js';
import { standingReader } from './standing-reader.js';
import {
  AnswerNeeded,
  type Asker,
  type ClosedQuestion,
  NONE,
  type Proposal,
  PROPOSED,
  type Proposer,
  type ReaderQuestion,
} from './types.js';

export const MAX_QUESTIONS = 40;

const MAX_GUESSES = 3;

const MAX_EVIDENCE_LENGTH = 6000;
const MAX_LABEL_LENGTH = 400;
/** In characters, for all options together: some thousands of ordinary rows. */
const MAX_ROWS_SIZE = 2_000_000;

/** A question as a job keeps it, without secrets. */
export interface AskedQuestion extends ClosedQuestion {
  id: string;
  askedAt: string;
  /** The id of an option, `NONE`, or `PROPOSED` with a `reader`. */
  answer?: string;
  reader?: ProposedReader;
  answeredBy?: 'model' | 'app' | 'operator';
  answeredAt?: string;
  /** Set if a model was tried, whether or not it answered. */
  model?: { name: string; tokens: Tokens; ms: number; passedOn?: string };
}

export interface InterviewOptions {
  /** What the job has asked so far, oldest first. */
  earlier: readonly AskedQuestion[];
  answerer?: Answerer;
  /** Asked for at each question, since a stage comes by secrets as it runs. */
  redactor(): Promise<Redact>;
  /** Keeps a question that was put to the model and needs nobody else. */
  keep(question: AskedQuestion): Promise<void>;
  report(line: string): void;
  signal: AbortSignal;
}

/** Answers one stage's questions: from the job's earlier answers, else by a model, else not at all. */
export class Interview implements Asker, Proposer {
  readonly proposer: Proposer = this;
  /** The question that ended the stage. It stands even if the stage swallowed the error. */
  unanswered?: AskedQuestion;
  private readonly asked: AskedQuestion[];

  constructor(private readonly options: InterviewOptions) {
    this.asked = [...options.earlier];
  }

  recall(key: string): string | undefined {
    return this.lastAnswered(key)?.answer;
  }

  async ask(question: ClosedQuestion): Promise<string> {
    if (this.unanswered) throw new AnswerNeeded(this.unanswered);
    const earlier = this.lastAnswered(question.key);
    if (earlier?.answer !== undefined && stillHolds(earlier, question)) return earlier.answer;
    this.checkCount();

    const asked = await this.consultModel(await this.prepare(question));
    if (asked.answer === undefined && !question.isOptional) {
      this.unanswered ??= asked;
      throw new AnswerNeeded(asked);
    }
    if (asked.model) await this.keep(asked);
    return asked.answer ?? NONE;
  }

  standing(requested?: Proposal): Proposal | undefined {
    return standingReader(this.asked, requested);
  }

  async askForReader({ sample, ...rest }: ReaderQuestion): Promise<boolean> {
    if (this.unanswered) throw new AnswerNeeded(this.unanswered);
    const earlier = this.asked.filter(({ kind, reader }) => reader ?? kind === 'reader');
    // Whoever was asked last has given up.
    if (earlier.length > 0 && !earlier.at(-1)!.reader) return false;
    const question = await this.prepare({ ...rest, key: 'reader', kind: 'reader', options: [] });
    const standing = this.standing();
    if (!standing || standing.isGuess) return earlier.length < MAX_GUESSES && this.guess(question, sample);
    this.checkCount();
    throw new AnswerNeeded((this.unanswered = question));
  }

  async hider(): Promise<Redact> {
    const hideSecrets = await this.options.redactor();
    return (words) => withoutRandomWords(hideSecrets(words));
  }

  /** Secrets are hidden before anything is cut, since half a secret is harder to find. */
  async prepare(question: ClosedQuestion): Promise<AskedQuestion> {
    const { key, kind, text, evidence, input, options, isForCaller, outline } = question;
    const hideSecrets = await this.options.redactor();
    const hide: Redact = (words) => withoutRandomWords(hideSecrets(words));
    const hidden = options.map(({ id, label, rows }) => ({
      id,
      label: cut(hide(label).replace(/\s+/g, ' '), MAX_LABEL_LENGTH),
      ...(rows && { rows: hideIn(rows, hideSecrets) }),
    }));
    return {
      id: randomUUID(),
      key,
      kind,
      text: hide(text),
      evidence: cut(hide(evidence), MAX_EVIDENCE_LENGTH),
      ...(input && { input: hideIn(input, hideSecrets) }),
      options: withRowsWithin(hidden, MAX_ROWS_SIZE),
      isForCaller,
      ...(outline && { outline: hide(outline) }),
      askedAt: new Date().toISOString(),
    };
  }

  private checkCount(): void {
    if (this.asked.length < MAX_QUESTIONS) return;
    const detail = `The page is still unclear after ${MAX_QUESTIONS} questions. Give a sample or a recording`;
    throw new ToolError('build_failed', detail);
  }

  private async keep(question: AskedQuestion): Promise<void> {
    this.asked.push(question);
    await this.options.keep(withoutRows(question));
  }

  private async guess(question: AskedQuestion, rows: ReaderQuestion['sample']): Promise<boolean> {
    const { answerer, signal } = this.options;
    const { text, evidence, outline = '' } = question;
    const sample = hideIn(rows, await this.hider());
    const attempt = await answerer?.propose?.({ text, evidence, outline, sample }, signal);
    if (!attempt) return false;
    const { model: name, tokens, ms, answer: reader, passedOn } = attempt;
    this.options.report(
      reader ? `${name} proposes ${JSON.stringify(reader)}` : `${name} proposes no reader: ${passedOn}`,
    );
    const answered = reader && {
      answer: PROPOSED,
      reader,
      answeredBy: 'model' as const,
      answeredAt: new Date().toISOString(),
    };
    await this.keep({ ...question, ...answered, model: { name, tokens, ms, passedOn } });
    return reader !== undefined;
  }

  private async consultModel(question: AskedQuestion): Promise<AskedQuestion> {
    const { answerer, signal } = this.options;
    const attempt = question.isForCaller ? undefined : await answerer?.answer(withoutRows(question), signal);
    if (!attempt) return question;
    const { model: name, tokens, ms, answer, passedOn } = attempt;
    const chosen = question.options.find(({ id }) => id === answer);
    if (!chosen) {
      const reason = passedOn ?? 'its answer is not one of the options';
      this.options.report(`${name} passes a question on: ${reason}`);
      return { ...question, model: { name, tokens, ms, passedOn: reason } };
    }
    this.options.report(`${question.text} ${name} answers: ${chosen.label}`);
    const answeredAt = new Date().toISOString();
    return { ...question, answer: chosen.id, answeredBy: 'model', answeredAt, model: { name, tokens, ms } };
  }

  private lastAnswered(key: string): AskedQuestion | undefined {
    return this.asked.filter((question) => question.key === key && question.answer !== undefined).at(-1);
  }
}

/** Rows and the outline are for whoever answers an open question. Neither a ballot nor the job's record gets them. */
export function withoutRows(question: AskedQuestion): AskedQuestion {
  return { ...question, outline: undefined, options: question.options.map(({ id, label }) => ({ id, label })) };
}

/** The page may have changed between two runs of a stage. "None" was said only of the options of that time. */
function stillHolds(earlier: AskedQuestion, { options }: ClosedQuestion): boolean {
  if (earlier.answer !== NONE) return options.some(({ id }) => id === earlier.answer);
  return options.every(({ id }) => earlier.options.some((option) => option.id === id));
}

function cut(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}
