import type { ProposedReader } from '#recipes';
import type { Tokens } from '../questions/answerer.js';
import { NONE, type ReaderQuestion } from '../questions/types.js';
import { type Ballot, ballotsFor, type Posed } from './ballot.js';
import { readerIn, readerPrompt } from './reader-prompt.js';
import { type ChatModel, ModelFault, type Prompt } from './types.js';

/** Puts questions to a model, and counts what that costs. */
export class Poll {
  readonly tokens: Tokens = { prompt: 0, completion: 0 };

  constructor(
    private readonly model: ChatModel,
    private readonly signal: AbortSignal,
  ) {}

  /** What the model picks on each ballot. After a `NONE` there is nothing to confirm. */
  async picks(question: Posed): Promise<string[]> {
    const [first, second] = ballotsFor(question);
    const pick = await this.vote(first);
    return pick === NONE ? [pick] : [pick, await this.vote(second)];
  }

  async reader(question: ReaderQuestion): Promise<ProposedReader> {
    const reader = readerIn(await this.complete(readerPrompt(question)));
    if (!reader) throw new ModelFault('faulty', 'its reply is no reader');
    return reader;
  }

  private async complete(prompt: Prompt): Promise<string> {
    const { text, tokens } = await this.model.complete(prompt, this.signal);
    this.tokens.prompt += tokens.prompt;
    this.tokens.completion += tokens.completion;
    return text;
  }

  private async vote(ballot: Ballot): Promise<string> {
    const pick = ballot.read(await this.complete(ballot.prompt));
    if (pick === undefined) throw new ModelFault('faulty', 'its reply names none of the options');
    return pick;
  }
}

/** The option that every ballot got, or else `NONE`. */
export function agreed([first = NONE, ...others]: string[]): string {
  return others.every((pick) => pick === first) ? first : NONE;
}
