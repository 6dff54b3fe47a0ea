import { expect, it } from 'vitest';
import { Config } from './config.js';
import { DEFAULT_MODEL } from './model-settings.js';

const modelWith = (variables: Record<string, string>) =>
  new Config({
    TOOLDROP_API_KEY: 'key',
    TOOLDROP_VAULT_KEY: Buffer.alloc(32).toString('base64'),
    TOOLDROP_DATABASE_URL: 'postgres://db/tooldrop',
    TOOLDROP_TEMPORAL_ADDRESS: 'temporal:7233',
    ...variables,
  }).model;

it.each([
  ['', 'http://127.0.0.1:11434'],
  ['0.0.0.0', 'http://127.0.0.1:11434'],
  [':8000', 'http://127.0.0.1:8000'],
  ['[::1]', 'http://[::1]:11434'],
  ['box.example:80', 'http://box.example'],
  ['https://box.example/ollama/', 'https://box.example/ollama'],
  ['not a host', 'http://127.0.0.1:11434'],
])('looks for Ollama where OLLAMA_HOST=%j says', (OLLAMA_HOST, url) => {
  expect(modelWith({ OLLAMA_HOST })).toEqual({ api: 'ollama', url, name: DEFAULT_MODEL, limitMs: 60_000 });
});

it('takes a server of either kind, or no model at all', () => {
  const ollama = { TOOLDROP_OLLAMA_URL: 'http://box.example:1', OLLAMA_HOST: ':2' };
  expect(modelWith(ollama)).toMatchObject({ api: 'ollama', url: 'http://box.example:1' });
  const openai = { TOOLDROP_OPENAI_URL: 'https://box.example/v1/', TOOLDROP_MODEL: 'a/b', TOOLDROP_MODEL_KEY: 'k' };
  expect(modelWith(openai)).toMatchObject({ api: 'openai', url: 'https://box.example/v1', name: 'a/b', key: 'k' });
  expect(modelWith({ ...openai, TOOLDROP_MODEL: 'none' })).toBeUndefined();
});

it.each<[Record<string, string>, RegExp]>([
  [{ TOOLDROP_MODEL: 'two words' }, /TOOLDROP_MODEL must be/],
  [{ TOOLDROP_OLLAMA_URL: 'box.example' }, /TOOLDROP_OLLAMA_URL must start/],
  [{ TOOLDROP_OLLAMA_URL: 'http://me:secret@box.example' }, /no user name/],
  [{ TOOLDROP_OPENAI_URL: 'http://box.example' }, /TOOLDROP_MODEL must name/],
  [{ TOOLDROP_OPENAI_URL: 'http://box.example', TOOLDROP_OLLAMA_URL: 'http://box.example' }, /together/],
])('refuses %j', (variables, message) => {
  expect(() => modelWith(variables)).toThrow(message);
});
