import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ToolError } from '#recipes';
import { parseRecording } from './recording.js';

const steps = [
  { type: 'setViewport', width: 800 },
  { type: 'navigate', url: 'chrome://new-tab-page/' },
  { type: 'navigate', url: 'https://shop.test/' },
  { type: 'change', value: 'tea', selectors: [['aria/Search'], ['#host', 'input'], '#q'] },
  { type: 'keyDown', key: 'Shift' },
  { type: 'keyUp', key: 'Shift' },
  { type: 'keyDown', key: 'Enter' },
  { type: 'keyUp', key: 'Enter' },
];

test('an export becomes the actions that change the page', () => {
  expect(parseRecording({ steps })).toEqual([
    { op: 'goto', url: 'https://shop.test/' },
    { op: 'fill', target: ['aria/Search', ['#host', 'input'], '#q'], value: 'tea' },
    { op: 'press', key: 'Enter' },
  ]);
});

const [down, up] = ['keyDown', 'keyUp'].map((type) => (key: string) => ({ type, key }));

test.each([
  [
    [down('Control'), down('k'), up('k'), up('Control'), down('Enter')],
    ['Control+k', 'Enter'],
  ],
  [[down('Meta'), down('Shift'), down('Shift'), down('F')], ['ControlOrMeta+Shift+F']],
  [[down('Alt'), steps[3], down('Enter')], ['Enter']],
  [[down('Meta'), down('v'), steps[3]], []],
])('keys that are held together are one chord (%#)', (keys, pressed) => {
  expect(parseRecording({ steps: keys }).flatMap((step) => (step.op === 'press' ? step.key : []))).toEqual(pressed);
});

test.each([
  [{}, { target: ['.busy'] }],
  [{ count: 3, operator: '>=' }, { target: ['.busy'] }],
  [{ count: 0, visible: false }, { target: ['.busy'] }],
  [{ count: 0 }, { target: ['.busy'], gone: true }],
  [{ visible: false }, { target: ['.busy'], gone: true }],
  [{ count: 2, operator: '<=' }, {}],
  [{ count: 0, attributes: { 'aria-busy': 'true' } }, {}],
])('a wait with %j', (condition, wait) => {
  const step = { type: 'waitForElement', selectors: ['.busy'], ...condition };
  expect(parseRecording({ steps: [step] })).toEqual([{ op: 'wait', ...wait }]);
});

test('its text reads the same, with a byte order mark and CRLF', () => {
  const text = `\uFEFF${JSON.stringify({ steps }, null, 2).replaceAll('\n', '\r\n')}`;
  expect(parseRecording(text)).toEqual(parseRecording({ steps }));
});

test('any other JSON is refused as bad input, never with a crash', () => {
  const step = fc.record({
    type: fc.constantFrom('click', 'change', 'navigate', 'other'),
    selectors: fc.jsonValue(),
    url: fc.jsonValue(),
  });
  const isHandled = (value: unknown) => {
    try {
      return parseRecording(value).length > 0;
    } catch (error) {
      return error instanceof ToolError && error.code === 'invalid_input';
    }
  };
  fc.assert(fc.property(fc.oneof(fc.jsonValue(), fc.record({ steps: fc.array(step) })), isHandled), { seed: 3 });
});
