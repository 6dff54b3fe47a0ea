import 'reflect-metadata';
import { expect, it } from 'vitest';
import { BuildDto } from '../jobs/build.dto.js';
import { DtoPipe } from './dto.pipe.js';

const check = (body: unknown) => new DtoPipe().transform(body, { type: 'body', metatype: BuildDto }) as BuildDto;
const LEAST = { url: 'https://shop.example', task: 'List.' };

it("passes the user's own data on untouched, whatever its keys", () => {
  const data: unknown = JSON.parse('{"__proto__": 1, "constructor": null}');
  const { inputs, sample, recording } = check({ ...LEAST, inputs: data, sample: data, recording: data });
  for (const passed of [inputs, sample, recording]) expect(passed).toBe(data);
});

it('takes null as absent', () => {
  expect(check({ ...LEAST, name: null, login: null })).toEqual(LEAST);
});

it('names every field at fault', () => {
  expect(() => check({ task: 7 })).toThrow('url is required; task must be a string.');
  expect(() => check({ ...LEAST, constructor: 1 })).toThrow('no field "constructor"');
});
