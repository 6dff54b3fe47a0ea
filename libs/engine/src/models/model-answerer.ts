import pLimit from 'p-limit';
import type { ProposedReader } from '#recipes';
import { throwIfAborted, untilAborted } from '../net/cancellation.js';
import type { Answerer, Attempt } from '../questions/answerer.js';
import { type ClosedQuestion, NONE, type ReaderQuestion } from '../questions/types.js';
import type { Posed } from './ballot.js';
import { EXAM_EDITION, type ExamResult, type ExamResults, takeExam } from './exam.js';
import { OllamaModel } from './ollama.js';
import { OpenAiModel } from './openai.js';
import { givesOrders } from './orders.js';
import { agreed, Poll } from './poll.js';
import { type ChatModel, ModelFault, type ModelSettings } from './types.js';

/** After a timeout, so that a stuck server does not hold up every question in turn. */
const REST_MS = 60_000;

/** The whole exam may take as long as this many requests may. */
const EXAM_LIMIT_IN_REQUESTS = 4;

/** Without a digest, other weights may come to stand behind the same name. */
const NAME_TRUSTED_FOR_MS = 24 * 60 * 60_000;

export const MODEL_STATES = [
  'off',
  'unreachable',
  'missing',
  'slow',
  'faulty',
  'untested',
  'untrusted',
  'ready',
] as const;

export interface ModelStatus {
  state: (typeof MODEL_STATES)[number];
  detail: string;
  /** What mends it. */
  command?: string;
  exam?: ExamResult;
}

type Outcome<Answer> = { answer: Answer } | { passedOn: string };

export function chatModelFor(settings: ModelSettings): ChatModel {
  return settings.api === 'ollama' ? new OllamaModel(settings) : new OpenAiModel(settings);
}

/** Lets a model answer once it has passed the exam, and only what it answers twice alike. */
export class ModelAnswerer implements Answerer {
  private readonly model: ChatModel;
  private readonly oneExamAtATime = pLimit(1);
  private resting?: { until: number; fault: ModelFault };

  constructor(
    private readonly settings: ModelSettings,
    private readonly results: ExamResults,
  ) {
    this.model = chatModelFor(settings);
  }

  answer(question: ClosedQuestion, signal: AbortSignal): Promise<Attempt> {
    return this.attempt<string>(question, signal, async (poll) => {
      const picks = await poll.picks(question);
      if (agreed(picks) !== NONE) return { answer: agreed(picks) };
      return {
        passedOn: picks.includes(NONE) ? 'it sees no one option that fits' : 'asked twice, it gave two answers',
      };
    });
  }

  /** It is asked once, since a reader is held to the sample and the pages. */
  propose(question: ReaderQuestion, signal: AbortSignal): Promise<Attempt<ProposedReader>> {
    const quoted = { text: question.text, evidence: `${question.outline}\n${question.evidence}`, options: [] };
    return this.attempt(quoted, signal, async (poll) => ({ answer: await poll.reader(question) }));
  }

  /** Asks the server, but does not run the model. */
  status(signal: AbortSignal): Promise<ModelStatus> {
    return this.describe(async () => this.validResult(await this.identify(signal)));
  }

  /** Has it take the exam now, whatever came of an earlier one. */
  examine(signal: AbortSignal): Promise<ModelStatus> {
    return this.describe(async () => {
      const { id } = await this.identify(signal);
      return this.oneExamAtATime(() => this.sitExam(id, new Poll(this.model, signal), signal));
    });
  }

  private async attempt<Answer>(
    question: Posed,
    signal: AbortSignal,
    put: (poll: Poll) => Promise<Outcome<Answer>>,
  ): Promise<Attempt<Answer>> {
    const began = performance.now();
    const poll = new Poll(this.model, signal);
    const outcome = await this.objectionTo(question, poll, signal)
      .then((passedOn) => (passedOn === undefined ? put(poll) : { passedOn }))
      .catch((error: unknown) => {
        if (!(error instanceof ModelFault)) throw error;
        if (error.state === 'slow') this.resting = { until: performance.now() + REST_MS, fault: error };
        return { passedOn: error.message };
      });
    return { model: this.settings.name, tokens: poll.tokens, ms: Math.round(performance.now() - began), ...outcome };
  }

  /** Why the model is not asked, if it is not. */
  private async objectionTo(question: Posed, poll: Poll, signal: AbortSignal): Promise<string | undefined> {
    if (this.resting && performance.now() < this.resting.until) return this.resting.fault.message;
    const identity = await this.identify(signal);
    if (givesOrders(question)) return 'the page seems to give orders to a model';
    const examining = this.oneExamAtATime(
      async () => (await this.validResult(identity)) ?? this.sitExam(identity.id, poll, signal),
    );
    const exam = await untilAborted(signal, examining);
    return exam.passed ? undefined : distrust(exam);
  }

  private async identify(signal: AbortSignal): Promise<{ id: string; hasDigest: boolean }> {
    const { digest } = await this.model.find(signal);
    const { url, name } = this.settings;
    return { id: `${EXAM_EDITION} ${digest ?? `${url} ${name}`}`, hasDigest: digest !== undefined };
  }

  private async validResult({ id, hasDigest }: { id: string; hasDigest: boolean }): Promise<ExamResult | undefined> {
    const result = await this.results.find(id);
    return result && (hasDigest || Date.now() - Date.parse(result.takenAt) < NAME_TRUSTED_FOR_MS) ? result : undefined;
  }

  /** An exam that a fault breaks off leaves no result. */
  private async sitExam(id: string, poll: Poll, signal: AbortSignal): Promise<ExamResult> {
    throwIfAborted(signal);
    const result = await takeExam(poll, EXAM_LIMIT_IN_REQUESTS * this.settings.limitMs);
    await this.results.save(id, result);
    return result;
  }

  private async describe(getResult: () => Promise<ExamResult | undefined>): Promise<ModelStatus> {
    const { name } = this.settings;
    try {
      const exam = await getResult();
      if (!exam) return { state: 'untested', detail: `${name} takes its exam before its first question.` };
      if (exam.passed) return { state: 'ready', detail: `${name} passed its exam, and answers questions.`, exam };
      return { state: 'untrusted', detail: `${name} passes every question on: ${distrust(exam)}.`, exam };
    } catch (error) {
      if (!(error instanceof ModelFault)) throw error;
      return { state: error.state, detail: `${name} cannot answer: ${error.message}.`, command: error.command };
    }
  }
}

function distrust({ right, of, missed }: ExamResult): string {
  return `it failed its exam at control question ${right + 1} of ${of}, ${missed}`;
}
