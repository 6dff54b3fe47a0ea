import { isObject, type Json } from '#recipes';
import { listOf, objectAt, parameterOf, textOrNothing, type Operation } from './operation.js';

const MAX_ROUTE_LENGTH = 500;
/** `(?P<id>[\d]+)`, which may hold groups of its own, one deep. */
const NAMED_GROUP = /\(\?P?<(\w+)>(?:[^()]|\([^()]*\))*\)/g;

/** The GET operations of an API's own index: `{ routes: { "/posts": { endpoints: [{ methods, args }] } } }`. */
export function indexedOperations(document: Json, address: string): Operation[] {
  return Object.entries(objectAt(document, 'routes')).flatMap(([route, value]): Operation[] => {
    if (!route.startsWith('/') || route.length > MAX_ROUTE_LENGTH || !isObject(value)) return [];
    const path = route.replace(NAMED_GROUP, '{$1}').replace(/\/:(\w+)/g, '/{$1}');
    const endpoint = [...listOf(value.endpoints), value]
      .filter(isObject)
      .find(({ methods }) => listOf(methods).includes('GET'));
    if (!endpoint || /[()[\]?*\\]/.test(path)) return [];
    const args = objectAt(endpoint, 'args');
    const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => name!);
    const parameters = [...new Set([...inPath, ...Object.keys(args)])].map((name) => {
      const own = objectAt(args, name);
      const isDigits = [String.raw`<${name}>[\d]+)`, String.raw`<${name}>\d+)`].some((group) => route.includes(group));
      const schema = { ...listOf(own.oneOf).find(isObject), ...own, ...(isDigits && { type: 'integer' }) };
      const place = inPath.includes(name) ? 'path' : 'query';
      const isRequired = place === 'path' || own.required === true;
      const description = textOrNothing(own.description);
      return parameterOf({ name, place, isRequired, description }, schema, objectAt(schema, 'items'));
    });
    return [{ server: address.replace(/\/$/, ''), path, summary: '', parameters, answer: () => undefined }];
  });
}
