import { expect, test } from 'vitest';
import { checkBuildRequest } from './check-request.js';

test.each([
  [{ url: 'ftp://example.test/' }, 'url: give an address'],
  [{ sample: [] }, 'sample: give one or two rows'],
  [{ sample: [{ a: 1 }, { a: 'x' }] }, '"a" is a number in one row and a string in another'],
  [{ sample: [{ a: 1, b: '' }] }, '"b" is empty in every row'],
  [{ inputs: { bed: [['Shade']] } }, 'inputs.bed'],
  [{ recording: '{"steps": [' }, 'recording: it is not JSON'],
  [{ recording: { steps: [{ type: 'click' }] } }, 'recording.steps[0].selectors'],
  [{ recording: { steps: [{ type: 'navigate', url: 'https://other.test/' }] } }, 'it starts at https://other.test'],
])('%j is refused before a job starts', (change, message) => {
  const request = { url: 'https://example.test/', task: 'List.', sample: [{ a: 1 }], ...change };
  expect(() => checkBuildRequest(request)).toThrow(message);
});
