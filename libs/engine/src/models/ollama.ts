import { Ollama } from 'ollama';
import { z } from 'zod';
import { ModelServer, readReply, tokenCount } from './server.js';
import { type ChatModel, type Completion, ModelFault, type ModelSettings, type Prompt } from './types.js';

/** Without a GPU Ollama's default is 4,096, which a long question would not fit. */
const CONTEXT_TOKENS = 8192;
const MAX_REPLY_TOKENS = 32;

const listReply = z.object({ models: z.array(z.object({ name: z.string(), digest: z.string() })).nullable() });
const chatReply = z.object({
  message: z.object({ content: z.string() }),
  prompt_eval_count: tokenCount,
  eval_count: tokenCount,
});

export class OllamaModel implements ChatModel {
  private readonly server: ModelServer;

  constructor(private readonly settings: ModelSettings) {
    this.server = new ModelServer(settings);
  }

  async find(signal: AbortSignal): Promise<{ digest: string }> {
    const { name } = this.settings;
    const { models } = await readReply(listReply, this.client(signal, 'find').list());
    const found = models?.find((model) => withTag(model.name) === withTag(name));
    if (!found) throw new ModelFault('missing', 'Ollama does not have it', `ollama pull ${name}`);
    return { digest: found.digest };
  }

  async complete(
    { system, user, schema, replyTokens = MAX_REPLY_TOKENS }: Prompt,
    signal: AbortSignal,
  ): Promise<Completion> {
    const request = {
      model: this.settings.name,
      messages: [
        { role: 'system', content: system },
        { role: 'user', content: user },
      ],
      format: schema,
      think: false,
      // Otherwise a prompt that is too long loses a part, and nothing says so.
      truncate: false,
      options: { temperature: 0, num_ctx: CONTEXT_TOKENS, num_predict: replyTokens },
    };
    const reply = await readReply(chatReply, this.client(signal, 'complete').chat(request));
    return { text: reply.message.content, tokens: { prompt: reply.prompt_eval_count, completion: reply.eval_count } };
  }

  /** One for each request, since the client itself can abort only those that it streams. */
  private client(signal: AbortSignal, purpose: 'find' | 'complete'): Ollama {
    return new Ollama({ host: this.settings.url, fetch: this.server.fetcher(signal, purpose) });
  }
}

function withTag(name: string): string {
  return (/:[^/]+$/.test(name) ? name : `${name}:latest`).toLowerCase();
}
