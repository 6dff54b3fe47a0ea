import { expect, it } from 'vitest';
import { Config } from './config.js';

const COMPLETE = {
  TOOLDROP_API_KEY: 'key',
  TOOLDROP_VAULT_KEY: Buffer.alloc(32).toString('base64'),
  TOOLDROP_DATABASE_URL: 'postgres://db/tooldrop',
  TOOLDROP_TEMPORAL_ADDRESS: 'temporal:7233',
};

it('has defaults, for empty variables too', () => {
  expect(new Config({ ...COMPLETE, TOOLDROP_PORT: '' })).toMatchObject({ host: '127.0.0.1', port: 4747, maxBuilds: 2 });
});

it('names every missing variable', () => {
  for (const name of Object.keys(COMPLETE)) expect(() => new Config({})).toThrow(`${name} is not set`);
});

it.each([
  ['TOOLDROP_PORT', '70000'],
  ['TOOLDROP_PORT', '1e3'],
  ['TOOLDROP_API_KEY', 'two words'],
  ['TOOLDROP_VAULT_KEY', 'c2hvcnQ='],
  ['TOOLDROP_DATABASE_URL', 'mysql://user:password@db'],
  ['TOOLDROP_TEMPORAL_ADDRESS', 'http://temporal:7233'],
])('refuses a bad %s without repeating it', (name, value) => {
  const read = () => new Config({ ...COMPLETE, [name]: value });
  expect(read).toThrow(`${name} must`);
  expect(read).not.toThrow(value);
});
