import { type AnyNode, hasChildren, isTag } from 'domhandler';
import fc from 'fast-check';
import { parse, Parser } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';
import { expect, it, vi } from 'vitest';
import { parseHtml } from './parse.js';
import { Scanner } from './scanner.js';

const oneOf = (list: string) => fc.constantFrom(...list.split('|'));
const joined = (parts: fc.Arbitrary<string>, maxLength: number) =>
  fc.array(parts, { maxLength, size: 'max' }).map((list) => list.join(''));
const inTurn = (...parts: fc.Arbitrary<string>[]) => fc.tuple(...parts).map((list) => list.join(''));

const text = joined(
  oneOf(
    'a|b c| |\n|\r\n|\r|\t|\f|é|😀|a long run of text|< |<3|>|=|"|\'|/|-|&|&amp;|&amp|&not|&notit;|&lt=|&#10;|&#13;|&#32;|&#0;|&#x80|&#;',
  ),
  4,
);
const name = oneOf(
  'p|div|DIV|span|a|b|i|nobr|font|li|dd|h1|pre|listing|br|hr|image|input|form|button|select|option|table|caption|colgroup|col|' +
    'tbody|tr|td|th|template|html|head|body|meta|frameset|frame|svg|math|mi|desc|foreignObject|annotation-xml|x-İ',
);
const rawName = oneOf('script|SCRIPT|style|title|textarea|xmp|noscript|noframes');
const attribute = inTurn(
  oneOf(' | |\n|/|'),
  oneOf('id|ID|type|color|viewbox|xlink:href|encoding|__proto__|constructor|=|"|<|É'),
  fc.oneof(
    oneOf('|=|=1|=a/| = hidden|=text/html|=&amp=|=a"b'),
    text.map((value) => `="${value.replaceAll('"', '')}"`),
    text.map((value) => ` ='${value.replaceAll("'", '')}'`),
  ),
);
const tagOf = (start: string, names: fc.Arbitrary<string>) =>
  inTurn(fc.constant(start), names, joined(attribute, 3), oneOf('>|>| >|/>|/ >'));
const comment = oneOf('<!---->|<!-->|<!--->|<!-- a -- b --->|<!--<!--x--!>|<!--!>-->|<?php ?>|<!x>|<!>|<!-x>');
const doctype = oneOf('<!doctype html>|<!DOCTYPE>|<!DOCTYPE html PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN">');
const rawElement = rawName.chain((raw) =>
  inTurn(
    tagOf('<', fc.constant(raw)),
    joined(fc.oneof(text, oneOf(`<b>|</b>|<!--|-->|<script>|</${raw}x>|</${raw}|</`)), 4),
    tagOf('</', fc.constant(raw)),
  ),
);
const usual = fc.oneof(text, text, tagOf('<', name), tagOf('<', name), tagOf('</', name), comment, doctype, rawElement);
const rare = oneOf('\0|<![CDATA[<b>]]>|</>|</ x>|<plaintext>|<!--|<!doctype|<a b="|<a|<|</|<!|<script>|<title>');
const piece = fc.oneof({ arbitrary: usual, weight: 40 }, { arbitrary: rare, weight: 1 });

function outline(node: AnyNode): unknown {
  if (!hasChildren(node)) return [node.type, node.data];
  node.children.forEach(({ parent, prev, next }, at, all) => {
    if (parent !== node || prev !== (all[at - 1] ?? null) || next !== (all[at + 1] ?? null))
      throw new Error('unlinked');
  });
  const own = isTag(node) ? [node.name, node.namespace, Object.entries(node.attribs)] : [];
  return [node.type, ...own, node.children.map(outline)];
}

function expectSameTree(page: string) {
  const [ours, theirs] = [parseHtml(page), parse(page, { treeAdapter: adapter })];
  expect(JSON.stringify(outline(ours))).toBe(JSON.stringify(outline(theirs)));
}

it('builds the very tree that parse5 builds', () => {
  const agrees = fc.property(joined(piece, 25), expectSameTree);
  fc.assert(agrees, { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 1500) });
});

it('puts the spaces in a table where parse5 puts them', () => {
  const part = oneOf(
    '<table>|</table>|<tbody>|<thead>|</tbody>|<tr>|</tr>|<td>|</td>|<b>|</b>|<pre>|<svg>|<template>|<form>|<!---->|' +
      ' |\n  | |\n|a|<3|</>|&#32;|<tr',
  );
  const agrees = fc.property(joined(part, 20), (rest) => expectSameTree(`<table>${rest}`));
  fc.assert(agrees, { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 1500) });
});

it("leaves only the doctype and what is rare to parse5's tokenizer", () => {
  const parser = new Parser();
  const write = vi.spyOn(parser.tokenizer, 'write');
  const usualPart =
    '<title>a &amp; b</title><script>1 < 2</script><!-- c --><P id=x>a < b<svg><g/></svg><table> <td>\r\n';
  new Scanner(parser, `<!doctype html>${usualPart}<![CDATA[d]]><p>`).scan();
  expect(write.mock.calls.map(([part]) => part)).toEqual(['<!doctype html>', '<![CDATA[d]]><p>']);
});
