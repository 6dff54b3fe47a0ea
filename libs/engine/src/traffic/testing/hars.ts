import { importTraffic } from '../import.js';

export const SITE = 'https://shop.example.com';

interface Visit {
  method?: string;
  type?: string;
  second?: number;
  sent?: Record<string, string>;
  post?: string;
  status?: number;
  received?: Record<string, string>;
  text?: string;
  /** Put over the HAR's own `request` and `response`. */
  request?: object;
  response?: object;
}

const pairs = (headers: Record<string, string> = {}) =>
  Object.entries(headers).map(([name, value]) => ({ name, value }));

export function entry(address: string, visit: Visit = {}) {
  const { post, text = '{}' } = visit;
  return {
    startedDateTime: new Date(Date.UTC(2030, 0, 1, 0, 0, visit.second ?? 0)).toISOString(),
    _resourceType: visit.type,
    request: {
      method: visit.method ?? (post ? 'POST' : 'GET'),
      url: address.startsWith('/') ? SITE + address : address,
      headers: pairs(visit.sent),
      ...(post && { postData: { text: post } }),
      ...visit.request,
    },
    response: {
      status: visit.status ?? 200,
      headers: pairs(visit.received),
      content: { mimeType: text.startsWith('<') ? 'text/html' : 'application/json', text },
      ...visit.response,
    },
  };
}

export const harOf = (...entries: unknown[]) => ({ log: { version: '1.2', entries } });
export const importEntries = (...entries: unknown[]) => importTraffic({ har: harOf(...entries) }, SITE);
