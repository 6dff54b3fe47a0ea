import { selectAll, ToolError } from '#recipes';
import type { StoppedRequest } from '../../browser/requests/write-guard.js';
import { ruleOn } from '../../browser/requests/write-rules.js';
import { pageOf } from '../../capture/pages.js';
import type { Exchange } from '../../net/types.js';
import { shapeOf } from '../../request/shape.js';
import type { Task } from '../../spec/task.js';
import { asText } from '../../values/text.js';
import { carried, isSideRequest, looksLikeWrite } from '../requests.js';

export function asStopped({ method, url, kind, requestHeaders, requestBody }: Exchange): StoppedRequest {
  const resourceType = kind === 'document' ? 'Document' : 'XHR';
  return { method, url, resourceType, headers: requestHeaders, body: requestBody, reason: 'unclear' };
}

export function fieldsOf(exchange: Exchange): [name: string, value: string][] {
  return (shapeOf(exchange)?.parts ?? []).flatMap(({ place, name, value }) =>
    place === 'form' ? [[name, value] as [string, string]] : [],
  );
}

/** The page that the earlier request led to has the later one's fields, and nothing was opened in between. */
function follows(later: Exchange, earlier: Exchange, traffic: Exchange[]): boolean {
  const pages = traffic
    .slice(traffic.indexOf(earlier), traffic.indexOf(later))
    .filter(({ kind }) => kind === 'document');
  const page = pages.at(-1)!;
  if (
    later.kind !== 'document' ||
    earlier.kind !== 'document' ||
    pages.slice(1).some(({ redirectedFrom }) => !redirectedFrom)
  )
    return false;
  // Copied commands have no answers.
  if (page.body === '') return earlier.status === 0;
  const names = selectAll('form [name]', pageOf(page).html).map(({ attribs }) => attribs.name);
  return fieldsOf(later).every(([name]) => names.includes(name));
}

/** The request of a file that makes the change, after the earlier steps of its form if it has any. */
export function writesIn(traffic: Exchange[], { site, inputs }: Task): Exchange[] {
  const values = Object.values(inputs)
    .flat()
    .flatMap((value) => (typeof value === 'boolean' ? [] : asText(value)));
  const own = traffic.filter((exchange) => {
    const request = asStopped(exchange);
    const ruling = ruleOn(request, { data: values }, new Set());
    if (new URL(exchange.url).origin !== site || exchange.status >= 400) return false;
    return traffic.length === 1 || (ruling !== 'telemetry' && ruling !== 'read' && looksLikeWrite(request));
  });
  const rankOf = (exchange: Exchange): number =>
    carried(asStopped(exchange), values) + (isSideRequest(asStopped(exchange)) ? -0.5 : 0);
  const best = own.reduce<Exchange | undefined>(
    (most, each) => (!most || rankOf(each) >= rankOf(most) ? each : most),
    undefined,
  );
  if (!best) {
    throw new ToolError(
      'invalid_input',
      `The file has no request that changes something at ${site}. Save the one that is sent when the change is made`,
    );
  }
  const chain = [best];
  const pages = own.filter(({ kind }) => kind === 'document');
  for (const each of pages.slice(0, Math.max(0, pages.indexOf(best))).reverse()) {
    if (!follows(chain[0]!, each, traffic) || carried(asStopped(each), values) === 0) break;
    chain.unshift(each);
  }
  for (const each of pages.includes(best) ? pages.slice(pages.indexOf(best) + 1) : []) {
    if (!follows(each, chain.at(-1)!, traffic)) break;
    chain.push(each);
  }
  return chain;
}

/** After earlier steps, the address may have a draft's id. A person may also have said that one of those is the change. */
export function isSameWrite({ method, url }: StoppedRequest, sent: Exchange, hadSteps: boolean): boolean {
  return hadSteps || (method === sent.method && new URL(url).pathname === new URL(sent.url).pathname);
}
