import { expect, it } from 'vitest';
import { readInputs } from './inputs.js';

it("gives each value the tool's type, and leaves one that does not fit as text", async () => {
  const properties = {
    zip: { type: 'string' },
    max: { type: 'number' },
    min: { type: 'number' },
    all: { type: 'boolean' },
  };
  const input = ['zip=01234', 'max=9.5', 'min=', 'all=true', 'q=a=b'];
  expect(await readInputs({ input }, { properties })).toEqual({ zip: '01234', max: 9.5, min: '', all: true, q: 'a=b' });
});

it('puts pairs on top of --inputs, whatever their names', async () => {
  const inputs = await readInputs({ inputs: '{"a": 1, "b": 2}', input: ['b=x', '__proto__=y'] }, {});
  expect(JSON.stringify(inputs)).toBe('{"a":1,"b":"x","__proto__":"y"}');
});

it("takes a list entry by entry, and reads a build's booleans", async () => {
  const input = ['tag=a', 'tag=b', 'all=true', 'zip=01234'];
  expect(await readInputs({ input }, undefined)).toEqual({ tag: ['a', 'b'], all: true, zip: '01234' });
  expect(await readInputs({ input: ['tag=a'] }, { properties: { tag: { type: 'array' } } })).toEqual({ tag: ['a'] });
});

it('refuses what it would have to guess at', async () => {
  await expect(readInputs({ input: ['open'] }, {})).rejects.toThrow('name=value');
  await expect(readInputs({ input: ['a=1', 'a=2'] }, {})).rejects.toThrow('"a" twice');
  await expect(readInputs({ inputs: '[1]' }, {})).rejects.toThrow('must be a JSON object');
});
