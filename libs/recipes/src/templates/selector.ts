import { ToolError } from '../errors.js';
import type { Template } from '../types.js';
import { show } from '../values.js';
import { fill, join, parseTemplate, type Part, refuse, type Render, type Scope } from './template.js';

/** A stretch of a selector, either between quotes (which it leaves out) or outside them. */
interface Stretch {
  quote?: string;
  parts: Part[];
}

/** A browser step's selector, in which a value can only ever be a name or a text. */
export function compileSelector(template: Template): Render<string> {
  const parts = parseTemplate(template);
  if (parts.every((part) => typeof part === 'string') || template.startsWith('text/')) {
    return (scope) => join(parts, scope);
  }
  if (template.startsWith('aria/')) {
    // The syntax has no escapes, so a value that would read as an attribute is refused.
    return (scope) =>
      join(parts, scope, (text, placeholder) =>
        /\[\s*(role|name)\s*=/.test(text) ? refuse(placeholder, 'cannot stand in an aria/ selector') : text,
      );
  }
  const isXPath = template.startsWith('xpath/');
  const stretches = splitAtQuotes(template, parts, !isXPath);
  const render = isXPath ? renderXPath : renderCss;
  return (scope) => stretches.map((stretch) => render(stretch, scope)).join('');
}

function splitAtQuotes(template: Template, parts: Part[], hasEscapes: boolean): Stretch[] {
  let current: Stretch = { parts: [] };
  const stretches = [current];
  for (const part of parts) {
    for (const token of typeof part === 'string' ? part.split(hasEscapes ? /(\\.|["'])/s : /(["'])/) : [part]) {
      if ((token === '"' || token === "'") && (current.quote ?? token) === token) {
        current = { quote: current.quote ? undefined : token, parts: [] };
        stretches.push(current);
      } else if (token !== '') {
        current.parts.push(token);
      }
    }
  }
  if (current.quote) throw new ToolError('invalid_recipe', `${show(template)} has a quote that is not closed`);
  return stretches;
}

function renderCss({ quote, parts }: Stretch, scope: Scope): string {
  const escape = (char: string): string => `\\${char.charCodeAt(0).toString(16)} `;
  if (quote) return quote + join(parts, scope, (text) => text.replace(/["'\\\p{Cc}]/gu, escape)) + quote;
  let css = '';
  for (const part of parts) {
    const text = typeof part === 'string' ? part : fill(part, scope);
    if (typeof part === 'string' || (css.endsWith('(') && /^\d+$/.test(text))) css += text;
    else if (text === '') refuse(part, 'is empty, so it cannot stand in a selector');
    else css += text.replace(/^[\d-]|[^\w\u00b0-\uffff-]|\s/g, escape);
  }
  return css;
}

function renderXPath({ quote, parts }: Stretch, scope: Scope): string {
  if (quote) return xpathString(join(parts, scope));
  return join(parts, scope, (text) => (/^\d+$/.test(text) ? text : xpathString(text)));
}

/** XPath 1.0 has no escapes: a text with both kinds of quote is put together from pieces. */
function xpathString(text: string): string {
  if (!text.includes('"')) return `"${text}"`;
  if (!text.includes("'")) return `'${text}'`;
  return `concat("${text.replaceAll('"', `", '"', "`)}")`;
}
