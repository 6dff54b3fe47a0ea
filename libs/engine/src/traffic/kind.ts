import type { Entry } from './entry.js';

const DOCUMENT = /^(document|i?frame)$/;
const DATA = /^(xhr|fetch|empty)$/;
const ASSET_TYPE = /^(image|font|audio|video)\/|css|javascript|ecmascript|wasm|font-|manifest\+json|event-stream/i;
const ASSET_PATH = /\.(m?js|css|map|png|jpe?g|gif|webp|avif|svg|ico|woff2?|[ot]tf|eot|mp[34]|webm|wasm|webmanifest)$/i;

/** What a request was for. Chrome says so in `resourceType`, and browsers tell secure sites in `Sec-Fetch-Dest`. */
export function kindOf(
  entry: Pick<Entry, 'method' | 'url' | 'requestHeaders' | 'responseHeaders'>,
  resourceType = '',
): Entry['kind'] {
  const { method, url, requestHeaders: sent, responseHeaders } = entry;
  if (method === 'OPTIONS' || method === 'CONNECT' || sent.upgrade) return 'asset';
  const stated = (/^(other)?$/i.test(resourceType) ? sent['sec-fetch-dest'] : resourceType)?.toLowerCase();
  if (stated && DOCUMENT.test(stated)) return 'document';
  if (stated && !DATA.test(stated)) return 'asset';

  const type = responseHeaders['content-type'] ?? '';
  const accept = sent.accept ?? '';
  const isAssetPath = ASSET_PATH.test(new URL(url).pathname);
  // Scripts fetch pictures and code too, but some sites label their JSON as JavaScript.
  if (stated || sent['x-requested-with']) {
    return ASSET_TYPE.test(type) && (isAssetPath || !/script/i.test(type)) ? 'asset' : 'data';
  }
  if (ASSET_TYPE.test(type) || /^(image\/|text\/css)/i.test(accept)) return 'asset';
  if (/^text\/html/i.test(accept)) return 'document';
  if (isAssetPath && !/json/i.test(type)) return 'asset';
  return accept === '' && /html/i.test(type) ? 'document' : 'data';
}
