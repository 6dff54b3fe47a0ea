import { isObject, type Json, type JsonObject } from '#recipes';
import { unique } from '../../values/text.js';
import {
  listOf,
  objectAt,
  parameterOf,
  textOrNothing,
  type Answer,
  type Operation,
  type Parameter,
} from './operation.js';

const MAX_REFERENCE_HOPS = 10;
const MAX_SCHEMAS_READ = 200;
const MAX_SCHEMA_DEPTH = 3;

/** Picks the server to ask among those that a description names. */
export type ChooseServer = (named: string[]) => string;

export function isOpenApi(document: Json): document is JsonObject {
  return isObject(document) && (document.openapi !== undefined || document.swagger !== undefined);
}

/** Follows references within the document. One that leads elsewhere, nowhere or in a circle gives an empty object. */
function resolve(value: Json | undefined, document: JsonObject, hops = 0): JsonObject {
  if (!isObject(value) || hops > MAX_REFERENCE_HOPS) return {};
  if (typeof value.$ref !== 'string') return value;
  const [start, ...pointer] = value.$ref.split('/');
  if (start !== '#') return {};
  const keys = pointer.map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
  return resolve(keys.reduce(objectAt, document), document, hops + 1);
}

function alternativesOf(schema: JsonObject, document: JsonObject): JsonObject[] {
  return [schema.allOf, schema.oneOf, schema.anyOf].flatMap(listOf).map((each) => resolve(each, document));
}

function parametersOf(declared: Json[], document: JsonObject): Parameter[] {
  const parameters = declared.flatMap((each) => {
    const parameter = resolve(each, document);
    const { name } = parameter;
    const place = textOrNothing(parameter.in).trim().toLowerCase();
    if (typeof name !== 'string' || (place !== 'path' && place !== 'query')) return [];
    // Swagger 2 has the schema's keywords on the parameter itself.
    const own = parameter.schema === undefined ? parameter : resolve(parameter.schema, document);
    const schema = { ...alternativesOf(own, document).find(({ type }) => type !== 'null'), ...own };
    const isRequired = place === 'path' || parameter.required === true;
    const description = textOrNothing(parameter.description);
    return parameterOf({ name, place, isRequired, description }, schema, resolve(schema.items, document));
  });
  return unique(parameters, ({ name, place }) => `${place} ${name}`);
}

function answerOf(operation: JsonObject, document: JsonObject): Answer | undefined {
  const responses = objectAt(operation, 'responses');
  const response = resolve(responses['200'] ?? responses['2XX'] ?? responses.default, document);
  const content = objectAt(response, 'content');
  const type = Object.keys(content).find((each) => /json|\*/.test(each)) ?? '';
  const queue = [{ schema: resolve(response.schema ?? objectAt(content, type).schema, document), depth: 0 }];
  const answer: Answer = { names: [], isList: false };
  for (let at = 0; at < Math.min(queue.length, MAX_SCHEMAS_READ); at++) {
    const { schema, depth } = queue[at]!;
    const properties = objectAt(schema, 'properties');
    answer.names = answer.names.concat(Object.keys(properties));
    answer.isList ||= depth <= 1 && schema.items !== undefined;
    for (const part of [...alternativesOf(schema, document), ...(schema.items ? [schema.items] : [])])
      queue.push({ schema: resolve(part, document), depth });
    for (const member of depth < MAX_SCHEMA_DEPTH ? Object.values(properties) : [])
      queue.push({ schema: resolve(member, document), depth: depth + 1 });
  }
  return answer.names.length > 0 ? answer : undefined;
}

function serversIn(holder: JsonObject): string[] {
  return listOf(holder.servers)
    .filter(isObject)
    .map((server) =>
      textOrNothing(server.url).replace(/\{([^{}]*)\}/g, (_, name: string) =>
        textOrNothing(objectAt(server.variables, name).default),
      ),
    );
}

function serversOfSwagger({ host, basePath, schemes }: JsonObject): string[] {
  const path = textOrNothing(basePath) || '/';
  if (typeof host !== 'string' || host === '') return [path];
  const secureFirst = listOf(schemes).map(textOrNothing).sort().reverse();
  return secureFirst.length > 0 ? secureFirst.map((scheme) => `${scheme}://${host}${path}`) : [`//${host}${path}`];
}

/** The GET operations of an OpenAPI 3 or Swagger 2 document. */
export function openApiOperations(document: JsonObject, chooseServer: ChooseServer): Operation[] {
  const common = chooseServer(document.swagger === undefined ? serversIn(document) : serversOfSwagger(document));
  return Object.entries(objectAt(document, 'paths')).flatMap(([path, value]): Operation[] => {
    const item = resolve(value, document);
    const { get } = item;
    if (!path.startsWith('/') || !isObject(get) || get.deprecated === true) return [];
    const own = [get, item].map(serversIn).find((servers) => servers.length > 0);
    return [
      {
        server: own ? chooseServer(own) : common,
        path,
        summary: textOrNothing(get.summary) || textOrNothing(get.operationId),
        parameters: parametersOf([...listOf(get.parameters), ...listOf(item.parameters)], document),
        answer: () => answerOf(get, document),
      },
    ];
  });
}
