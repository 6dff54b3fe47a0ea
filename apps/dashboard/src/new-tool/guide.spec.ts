import { expect, it } from 'vitest';
import { readGuide, startOf } from './guide.js';

const steps = ['chrome://newtab/', 'https://shop.example/a?b=1'].map((url) => ({ type: 'navigate', url }));
const entries = [
  { request: { url: 'https://fonts.example/a.css' } },
  { _resourceType: 'document', request: { url: 'https://shop.example/orders?key=1' } },
];

it.each([
  [JSON.stringify({ steps }), 'recording', 'https://shop.example/a?b=1'],
  [JSON.stringify({ log: { entries } }), 'har', 'https://shop.example/orders'],
  ["\n$ curl 'https://shop.example/api?key=1'", 'curl', 'https://shop.example/api'],
  ["curl -H 'Referer: https://shop.example/orders' 'https://shop.example/api'", 'curl', 'https://shop.example/orders'],
  ["curl 'https://api.example/v1' -H 'Referer: https://shop.example/'", 'curl', 'https://api.example/v1'],
])('knows %j for a %s that starts at %s', (text, kind, start) => {
  const guide = readGuide(text, 'file');
  expect([guide.kind, startOf(guide)]).toEqual([kind, start]);
});

it.each([
  [' \n', 'is empty'],
  ['curly', 'is not a Chrome Recorder export'],
  ['PK\x03\x04', 'is compressed'],
  ['Invoke-WebRequest -Uri "https://shop.example"', 'is a PowerShell command'],
  ['fetch("https://shop.example")', 'is a fetch() call'],
  ["const puppeteer = require('puppeteer');", 'is a Puppeteer script'],
  ['<!doctype html>', 'is a saved page'],
  ['{"log": {"entries": [{"request": "sec', 'is cut off'],
  ['{"log": {"entries": [{}', 'is cut off'],
  ['{"steps": [\n{"type": "click"}\n{"type": "click"}]}', 'is not valid JSON: it breaks on line 3'],
  ['[]', 'is JSON, but has neither'],
  ['{"log": {}}', 'has no list of requests'],
  ['{"log": {"entries": []}}', 'has no requests'],
  ['{"steps": 3}', 'has no steps'],
])('says of %j that it %s', (text, cause) => {
  expect(() => readGuide(text, 'notes.txt')).toThrow(`notes.txt ${cause}`);
});
