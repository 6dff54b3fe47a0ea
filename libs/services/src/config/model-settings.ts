import { z } from 'zod';
import type { ModelSettings } from '#engine/models/types';

export const DEFAULT_MODEL = 'qwen3:4b-instruct';

const OLLAMA_PORT = '11434';

const serverUrl = z
  .string()
  .refine(isPlainUrl, 'must start with http:// or https://, and have no user name, password or query')
  .transform((text) => new URL(text).href.replace(/\/+$/, ''));

export const modelVariables = {
  TOOLDROP_MODEL: z
    .string()
    .regex(/^[\w@][\w@.:/+=-]{0,199}$/, "must be a model's name, or none")
    .optional()
    .describe(
      `This model answers questions, by default \`${DEFAULT_MODEL}\`. With \`none\`, no model server is asked.`,
    ),
  TOOLDROP_OLLAMA_URL: serverUrl.optional().describe('Ollama is at this address.'),
  TOOLDROP_OPENAI_URL: serverUrl
    .optional()
    .describe('This OpenAI-compatible server is used in place of Ollama, such as `http://127.0.0.1:8080/v1`.'),
  TOOLDROP_MODEL_KEY: z
    .string()
    .regex(/^[\x21-\x7e]+$/, 'must be visible ASCII without spaces')
    .optional()
    .describe("This is sent to the model's server as a bearer token."),
  OLLAMA_HOST: z
    .string()
    .optional()
    .describe('Without `TOOLDROP_OLLAMA_URL`, Ollama is here, or else at 127.0.0.1:11434.'),
};

type Variables = z.infer<z.ZodObject<typeof modelVariables>>;

/** What is wrong with these variables as a whole. */
export function conflictIn({
  TOOLDROP_MODEL,
  TOOLDROP_OLLAMA_URL,
  TOOLDROP_OPENAI_URL,
}: Variables): string | undefined {
  if (!TOOLDROP_OPENAI_URL) return undefined;
  if (TOOLDROP_OLLAMA_URL) return 'TOOLDROP_OPENAI_URL must not be set together with TOOLDROP_OLLAMA_URL.';
  return TOOLDROP_MODEL ? undefined : 'TOOLDROP_MODEL must name a model of the server at TOOLDROP_OPENAI_URL.';
}

export function modelSettingsOf(variables: Variables, limitMs: number): ModelSettings | undefined {
  const { TOOLDROP_MODEL: name = DEFAULT_MODEL, TOOLDROP_MODEL_KEY: key, TOOLDROP_OPENAI_URL } = variables;
  if (name.toLowerCase() === 'none') return undefined;
  if (TOOLDROP_OPENAI_URL) return { api: 'openai', url: TOOLDROP_OPENAI_URL, name, key, limitMs };
  return { api: 'ollama', url: variables.TOOLDROP_OLLAMA_URL ?? ollamaAt(variables.OLLAMA_HOST), name, key, limitMs };
}

/** Where Ollama's own setting points. It is not toolDrop's, so one that makes no sense is passed over. */
function ollamaAt(host = '127.0.0.1'): string {
  const hasScheme = host.includes('://');
  const text = hasScheme ? host : `http://${host.replace(/^(?=:\d)/, '127.0.0.1')}`;
  if (!isPlainUrl(text)) return ollamaAt();
  const url = new URL(text);
  if (!hasScheme && !/:\d+(\/|$)/.test(host)) url.port = OLLAMA_PORT;
  // These say where a server listens, and are no address to connect to.
  if (['0.0.0.0', '[::]'].includes(url.hostname)) url.hostname = '127.0.0.1';
  return url.href.replace(/\/+$/, '');
}

function isPlainUrl(text: string): boolean {
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) return false;
  const { username, password, search, hash } = new URL(text);
  return !username && !password && !search && !hash;
}
