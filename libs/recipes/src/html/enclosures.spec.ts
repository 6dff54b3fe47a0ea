import fc from 'fast-check';
import { expect, it } from 'vitest';
import { MAX_HTML_DEPTH, parseHtml } from './parse.js';
import { selectAll } from './select.js';
import { textOf } from './text.js';

const shown = (markup: string) => textOf(selectAll('body', parseHtml(`<body>${markup}`)));
const host = (root: string, children = '') =>
  `<x-a><template shadowrootmode="open">${root}</template>${children}</x-a>`;
const framed = (markup: string) =>
  `<iframe srcdoc="${markup.replaceAll('&', '&amp;').replaceAll('"', '&quot;')}">No frames</iframe>`;

it('fills slots by name, keeps what an empty one has, and shows no child that lacks one', () => {
  const root = '<slot name="b">1</slot> <slot>2</slot> <slot name="c">3</slot>';
  expect(shown(host(root, 'a<i slot="b">b</i><i slot="z">z</i>'))).toBe('b a 3');
  expect(shown('<template>a</template><iframe src="/b">c</iframe>')).toBe('');
});

it('shows a text through any nesting of frames, roots and slots that pass it on', () => {
  const wrappers = [
    framed,
    (inner: string) => host(inner),
    (inner: string) => host('<slot></slot>', inner),
    (inner: string) => host(host('<slot name="n"></slot>', '<slot slot="n"></slot>'), inner),
  ];
  const nestings = fc.array(fc.constantFrom(...wrappers), { maxLength: 6 });
  const showsIt = (nesting: typeof wrappers) =>
    void expect(shown(nesting.reduce((inner, wrap) => wrap(inner), '<b>"R&amp;D"</b>'))).toBe('"R&D"');
  fc.assert(fc.property(nestings, showsIt), { seed: 17 });
});

it('refuses a tree that only its slots make too deep', () => {
  const deep = (inner: string) => '<div>'.repeat(MAX_HTML_DEPTH * 0.6) + inner + '</div>'.repeat(MAX_HTML_DEPTH * 0.6);
  expect(() => parseHtml(host(deep('<slot></slot>'), deep('a')))).toThrow('nested more than');
});
