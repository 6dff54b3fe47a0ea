import type { Document } from 'domhandler';
import { parse } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';
import { ToolError } from '../errors.js';

export const MAX_HTML_DEPTH = 1000;

/** Parses as a browser does. Stops as soon as the nesting is too deep for the code that walks the tree. */
export function parseHtml(text: string): Document {
  let depth = 0;
  const treeAdapter: typeof adapter = {
    ...adapter,
    onItemPush() {
      if (++depth > MAX_HTML_DEPTH) {
        throw new ToolError('limit_exceeded', `the HTML is nested more than ${MAX_HTML_DEPTH} elements deep`);
      }
    },
    onItemPop() {
      depth--;
    },
  };
  return parse(text.replace(/^\ufeff/, ''), { treeAdapter });
}
