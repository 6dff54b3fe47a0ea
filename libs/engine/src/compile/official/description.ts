import { type Json, messageOf, parseJson, parseYaml, ToolError } from '#recipes';
import type { BuildRequest } from '../../spec/types.js';
import { shownAddress } from '../../net/addresses.js';
import type { Access } from '../../runtime/types.js';
import type { Engine } from '../../runtime/engine.js';
import { unique } from '../../values/text.js';
import { isOpenApi, openApiOperations, type ChooseServer } from './openapi.js';
import type { Operation } from './operation.js';
import { indexedOperations } from './route-index.js';

/** YAML is much slower to read. */
const MAX_LENGTH = { JSON: 20_000_000, YAML: 2_000_000 };

type Given = NonNullable<BuildRequest['openapi']>;

/** JSON or YAML. The error's message completes "the description ...". */
export function parseDescription(text: string): Json {
  const clean = text.replace(/^\uFEFF/, '');
  if (/^\s*</.test(clean)) throw new Error('is a web page or XML; give the JSON or YAML file itself');
  const format = /^\s*[{[]/.test(clean) ? 'JSON' : 'YAML';
  if (clean.length > MAX_LENGTH[format])
    throw new Error(`is longer than the limit of ${MAX_LENGTH[format] / 1e6} MB for ${format}`);
  try {
    return format === 'JSON' ? parseJson(clean) : parseYaml(clean);
  } catch (cause) {
    throw new Error(`is not valid ${format}: ${messageOf(cause).split('\n')[0]!.slice(0, 200)}`, { cause });
  }
}

/**
 * A server on the site itself is preferred. Only the user can name one elsewhere: in a site's own description that is
 * usually the address of a developer's machine, so its path is tried on the site.
 */
function serverChooser(address: string, site: string, isGiven: boolean): ChooseServer {
  return (named) => {
    const urls = named
      .flatMap((server) => (URL.canParse(server, address) ? new URL(server, address) : []))
      .filter(({ protocol }) => /^https?:$/.test(protocol));
    const url = urls.find(({ origin }) => origin === site) ?? urls[0];
    // A relative server means "where the API is", which a copy of the description kept elsewhere cannot tell.
    const isAbsolute = named.some((server) => server.includes('//'));
    return `${url && isGiven && isAbsolute ? url.origin : site}${url?.pathname.replace(/\/$/, '') ?? ''}`;
  };
}

/** The GET operations of a document found at `address`; none if it describes no API. */
export function operationsIn(document: Json, address: string, site: string, isGiven = false): Operation[] {
  return isOpenApi(document)
    ? openApiOperations(document, serverChooser(address, site, isGiven))
    : indexedOperations(document, address);
}

export function originsOf(operations: Operation[]): string[] {
  return unique(operations.map(({ server }) => new URL(server).origin));
}

function refusal(detail: string): ToolError {
  return new ToolError('invalid_input', `openapi: ${detail}`);
}

function addressIn(given: Given, site: string): URL | undefined {
  if (typeof given !== 'string' || !/^([a-z][\w+.-]*:\/)?\/\S*$/i.test(given.trim())) return undefined;
  const url = URL.canParse(given.trim(), site) ? new URL(given.trim(), site) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw refusal('give an address that starts with http:// or https://');
  if (url.username || url.password) throw refusal('leave the user name and password out of the address');
  return url;
}

function read(given: Given, address: string, site: string): Operation[] {
  let document: Json;
  try {
    document = typeof given === 'string' ? parseDescription(given) : given;
  } catch (error) {
    throw refusal(`the description ${messageOf(error)}`);
  }
  const operations = operationsIn(document, address, site, true);
  if (operations.length > 0) return operations;
  throw refusal(
    isOpenApi(document)
      ? 'the description has no GET operation under "paths"'
      : 'give an OpenAPI 3 or Swagger 2 description (it has an "openapi" or "swagger" member), or its address',
  );
}

/** Refuses a description that cannot be read, as far as that shows without a request. */
export function checkDescription(given: Given | undefined, site: string): void {
  if (given !== undefined && !addressIn(given, site)) read(given, `${site}/`, site);
}

/** The operations of the description that the user gave, if there is one. */
export async function givenOperations(
  given: Given | undefined,
  engine: Engine,
  access: Access,
): Promise<Operation[] | undefined> {
  if (given === undefined) return undefined;
  const { site } = access;
  const url = addressIn(given, site);
  if (!url) return read(given, `${site}/`, site);
  const request = { url: url.href, headers: { accept: 'application/json, application/yaml, */*;q=0.5' } };
  const page = await engine.fetch(request, { ...access, origins: [site, url.origin] }).catch((error: unknown) => {
    access.signal.throwIfAborted();
    throw refusal(`the description cannot be fetched: ${messageOf(error)}`);
  });
  if (page.status !== 200) throw refusal(`${shownAddress(url)} answered ${page.status}`);
  return read(page.text, page.url, site);
}
