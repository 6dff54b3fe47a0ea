import { Ollama } from 'ollama';
import { z } from 'zod';
import { ModelServer, readReply, tokenCount } from './server.js';
import { type ChatModel, type Completion, ModelFault, type ModelSettings, type Prompt } from './types.js';

/** Without a GPU Ollama's default is 4,096, which a long question would not fit. */
const CONTEXT_TOKENS = 8192;
const MAX_REPLY_TOKENS = 32;
/** Some models think although they are told not to, and their thoughts count as part of the reply. */
const THINKING_TOKENS = 2048;

const listReply = z.object({ models: z.array(z.object({ name: z.string(), digest: z.string() })).nullable() });
const chatReply = z.object({
  message: z.object({ content: z.string(), thinking: z.string().nullish() }),
  done_reason: z.string().nullish(),
  prompt_eval_count: tokenCount,
  eval_count: tokenCount,
});
type ChatReply = z.infer<typeof chatReply>;

export class OllamaModel implements ChatModel {
  private readonly server: ModelServer;
  private thinks = false;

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

  /** Only a model that was cut off in its thoughts gets room for them: another may fill that with blanks. */
  async complete(prompt: Prompt, signal: AbortSignal): Promise<Completion> {
    const { replyTokens = MAX_REPLY_TOKENS } = prompt;
    const room = this.thinks ? THINKING_TOKENS : 0;
    const reply = await this.chat(prompt, replyTokens + room, signal);
    const { content, thinking } = reply.message;
    const tokens = { prompt: reply.prompt_eval_count, completion: reply.eval_count };
    const wasThinking = Boolean(thinking) || content === '' || content.includes('<think>');
    if (room > 0 || reply.done_reason !== 'length' || !wasThinking) return { text: content, tokens };
    this.thinks = true;
    const { text, tokens: more } = await this.complete(prompt, signal);
    return { text, tokens: { prompt: tokens.prompt + more.prompt, completion: tokens.completion + more.completion } };
  }

  private chat({ system, user, schema }: Prompt, mostTokens: number, signal: AbortSignal): Promise<ChatReply> {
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
      options: { temperature: 0, num_ctx: CONTEXT_TOKENS, num_predict: mostTokens },
    };
    return readReply(chatReply, this.client(signal, 'complete').chat(request));
  }

  /** One for each request, since the client itself can abort only those that it streams. */
  private client(signal: AbortSignal, purpose: 'find' | 'complete'): Ollama {
    return new Ollama({ host: this.settings.url, fetch: this.server.fetcher(signal, purpose) });
  }
}

function withTag(name: string): string {
  return (/:[^/]+$/.test(name) ? name : `${name}:latest`).toLowerCase();
}
