import {
  compileHeader,
  compileJson,
  compileParameters,
  compileUrl,
  encodeForm,
  type HttpStep,
  type Scope,
} from '#recipes';
import type { HttpRequest } from '../../net/redirects.js';

export const FORM_TYPE = 'application/x-www-form-urlencoded';

interface Body {
  type: string;
  text: string;
}

export function compileRequest(step: HttpStep): (scope: Scope) => Promise<HttpRequest> {
  const renderUrl = compileUrl(step.url, step.query, step.charset);
  const renderBody = compileBody(step);
  const renderHeaders = Object.entries(step.headers ?? {}).map(
    ([name, template]) => [name.toLowerCase(), compileHeader(template)] as const,
  );
  const method = step.method ?? (renderBody ? 'POST' : 'GET');

  return async (scope) => {
    const url = renderUrl(scope);
    if (step.spaces) url.search = url.search.replaceAll('+', step.spaces);
    const headers = Object.fromEntries(renderHeaders.map(([name, render]) => [name, render(scope)]));
    if (!renderBody) return { method, url, headers };
    const body = await renderBody(scope);
    // A multipart type names this very body's boundary.
    if (step.multipart || !headers['content-type']) headers['content-type'] = body.type;
    return { method, url, headers, body: body.text };
  };
}

function compileBody(step: HttpStep): ((scope: Scope) => Body | Promise<Body>) | undefined {
  if (step.json !== undefined) {
    const render = compileJson(step.json);
    return (scope) => ({ type: 'application/json', text: JSON.stringify(render(scope)) });
  }
  if (step.form) {
    const render = compileParameters(step.form);
    return (scope) => ({ type: FORM_TYPE, text: encodeForm(render(scope), step.charset) });
  }
  if (step.multipart) {
    const render = compileParameters(step.multipart);
    return (scope) => encodeMultipart(render(scope));
  }
  return undefined;
}

export async function encodeMultipart(pairs: [string, string][]): Promise<Body> {
  const form = new FormData();
  for (const [name, value] of pairs) form.append(name, value);
  const encoded = new Response(form);
  return { type: encoded.headers.get('content-type') ?? '', text: await encoded.text() };
}
