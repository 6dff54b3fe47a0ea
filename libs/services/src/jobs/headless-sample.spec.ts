import { expect, it } from 'vitest';
import { refuseHeadlessSample } from './headless-sample.js';

it('refuses a sample whose names the site shows as a row, and no other', () => {
  const sample = [{ Ada: 'Bo', London: 'Paris' }];
  expect(() => refuseHeadlessSample({ sample }, [...sample, { Ada: 'Ada', London: 'London' }])).toThrow('Ada, London');
  expect(() => refuseHeadlessSample({ sample: [{ Fern: 'Urn' }] }, [{ Fern: 'Fern' }])).toThrow('a row of the list');
  expect(() => refuseHeadlessSample({ sample }, [...sample, { Ada: 'Ada', London: 'Rome' }])).not.toThrow();
  expect(() => refuseHeadlessSample({}, sample)).not.toThrow();
});
