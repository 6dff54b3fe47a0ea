import type { JsonObject } from '#recipes';
import type { Tokens } from '../questions/answerer.js';

export interface ModelSettings {
  api: 'ollama' | 'openai';
  /** Ollama's address, or the address below which `/chat/completions` lies. */
  url: string;
  name: string;
  key?: string;
  /** For one request. */
  limitMs: number;
}

export interface Prompt {
  system: string;
  user: string;
  /** The JSON Schema of the reply. */
  schema: JsonObject;
  /** Room for a reply that is more than a label. */
  replyTokens?: number;
}

export interface Completion {
  text: string;
  tokens: Tokens;
}

/** A model behind some server. Its methods throw a `ModelFault`, unless the signal has aborted. */
export interface ChatModel {
  /** Checks that it can be reached, without running it. The digest names its weights, if the server tells. */
  find(signal: AbortSignal): Promise<{ digest?: string }>;
  complete(prompt: Prompt, signal: AbortSignal): Promise<Completion>;
}

/** Why a model cannot answer now. The message goes into a job's log, so it holds no address and no key. */
export class ModelFault extends Error {
  override readonly name = 'ModelFault';

  constructor(
    readonly state: 'unreachable' | 'missing' | 'slow' | 'faulty',
    detail: string,
    /** The command that mends it. */
    readonly command?: string,
  ) {
    super(command ? `${detail}; run "${command}"` : detail);
  }
}
