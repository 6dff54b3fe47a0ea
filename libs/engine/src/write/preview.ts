import {
  compileJson,
  compileParameters,
  compileText,
  compileUrl,
  type HttpStep,
  isObject,
  type Json,
  type JsonObject,
  type Scope,
  percentDecoded,
  ToolError,
} from '#recipes';
import { SECRET_NAMES } from '../lexicon/credentials.js';
import { containing } from '../lexicon/match.js';
import { FORM_TYPE } from '../runtime/steps/http-request.js';
import type { RunOptions } from '../runtime/types.js';
import { redactor, tokensOf } from '../session/redact.js';
import type { FileFacts } from './file-inputs.js';
import { type Pair, placeholder } from './parts.js';
import { lookupsOf, methodOf, type Plan } from './plan.js';
import { type Change, isSameValue } from './present.js';

interface RequestPreview {
  method: string;
  url: string;
  headers: Record<string, string>;
  body?: Json;
}

/** What a call would send. What it reads from the site first, and any secret, is named between « and ». */
export interface WritePreview extends RequestPreview {
  /** The earlier steps of a form, which are sent first. */
  steps?: RequestPreview[];
  /** Of an edit: what the record holds, and would hold. */
  changes?: Change[];
  files?: FileFacts[];
  notes: string[];
}

export const SECRET_NAME = containing(SECRET_NAMES);
const LATER_VALUE = /\{\{\s*((?:input|vars|session|now)\.[^|}\s]+)([^}]*)\}\}/g;
const HIDDEN = placeholder('hidden');

/** A secret that was written into the recipe. */
function withoutSecrets(value: Json, name = ''): Json {
  if (Array.isArray(value)) return value.map((item) => withoutSecrets(item, name));
  if (isObject(value)) {
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, withoutSecrets(member, key)]));
  }
  return typeof value === 'string' && value && SECRET_NAME.test(name) && !value.includes('{{') ? HIDDEN : value;
}

function urlWithoutSecrets(template: string): string {
  return template.replace(
    /([?&;][^=&?;]*=)((?:[^&#{;]|;(?![\w.%[\]-]+=))+)(?=[&#]|;[\w.%[\]-]+=|$)/g,
    (pair, name: string) => (SECRET_NAME.test(name.slice(1, -1)) ? name + HIDDEN : pair),
  );
}

/** Undefined for a placeholder that the input settles, by its value or by leaving it out. */
function meaningOf(reference: string, filters: string, plan: Plan, input: JsonObject): string | undefined {
  const [root, name = ''] = reference.split(/\.(.*)/);
  if (root === 'now') return 'the time';
  if (root === 'session') return `${name} of the session`;
  const source = root === 'input' ? name : lookupsOf(plan).find(({ as }) => as === name)?.input;
  if (source === undefined) return name;
  if (!Object.hasOwn(input, source)) return filters.includes('or:vars.') ? 'as the record has it' : undefined;
  return root === 'input' ? undefined : `the site's value for ${source} ${JSON.stringify(input[source])}`;
}

/** The step and a scope in which all that is not known yet is a placeholder. */
function withPlaceholders(step: HttpStep, plan: Plan, site: string, input: JsonObject): [HttpStep, Scope] {
  const { url, query, headers, json, form, multipart } = step;
  const vars: JsonObject = {};
  const templates = withoutSecrets({
    url: urlWithoutSecrets(url),
    query,
    headers,
    json,
    form,
    multipart,
  } as JsonObject);
  const text = JSON.stringify(templates).replace(LATER_VALUE, (whole, reference: string, filters: string) => {
    const meaning = meaningOf(reference, filters, plan, input);
    if (meaning === undefined) return whole;
    const name = `v${Object.keys(vars).length}`;
    vars[name] = placeholder(meaning);
    return `{{vars.${name}}}`;
  });
  return [
    { ...step, ...(JSON.parse(text) as object) },
    { site, input, session: {}, loop: {}, vars },
  ];
}

function grouped(pairs: Pair[]): JsonObject {
  const values = new Map<string, string[]>();
  for (const [name, value] of pairs) values.set(name, [...(values.get(name) ?? []), value]);
  return Object.fromEntries([...values].map(([name, all]) => [name, all.length === 1 ? all[0]! : all]));
}

function bodyOf(step: HttpStep, scope: Scope): { type: string; body: Json } | undefined {
  if (step.json !== undefined) return { type: 'application/json', body: compileJson(step.json)(scope) };
  const given = step.form ?? step.multipart;
  if (!given && step.write?.form === undefined) return undefined;
  const kept = Object.entries(step.write?.seen ?? {}).map(([name, value]): Pair => [
    name,
    placeholder(value && !SECRET_NAME.test(name) ? `from the form: ${value}` : 'from the form'),
  ]);
  const type = step.multipart ? 'multipart/form-data' : FORM_TYPE;
  return { type, body: grouped([...compileParameters(given ?? {})(scope), ...kept]) };
}

function notesOn({ before, legs, write }: Plan, input: JsonObject, shown: string): string[] {
  const requests = legs.map(({ write }) => ({ ...write, write: undefined }));
  const unseen = Object.entries(input).filter(([name]) => !JSON.stringify(requests).includes(`input.${name}`));
  const given = unseen.map(([name, value]) => `${name} ${JSON.stringify(value)}`).join(', ');
  const byPage = (write.write?.steps ?? []).map((pass) => pass.replace(/^\d+ /, ''));
  return [
    ...(shown.includes('«') ? ['What stands between « and » is filled in just before sending.'] : []),
    ...(legs.some((leg) => leg.write.write?.form)
      ? ["The form's other fields are sent as the site then has them."]
      : []),
    ...(given && before.length > 0 ? [`The steps that prepare the request are given ${given}.`] : []),
    ...(byPage.length > 0 ? [`Before it, the page sends ${byPage.join(', then ')}, once each.`] : []),
  ];
}

function requestOf(step: HttpStep, scope: Scope): RequestPreview {
  const address = compileUrl(step.url, step.query, step.charset)(scope).href;
  const url = address.replace(/%C2%AB(?:(?!%C2%AB).)*?%C2%BB/g, (text) => percentDecoded(text.replaceAll('+', ' ')));
  const content = bodyOf(step, scope);
  const own = Object.entries(step.headers ?? {}).map(([name, text]): Pair => [
    name.toLowerCase(),
    compileText(text)(scope),
  ]);
  const headers = { ...(content && { 'content-type': content.type }), ...Object.fromEntries(own) };
  return { method: methodOf(step), url, headers, ...(content && { body: content.body }) };
}

export function previewOf(plan: Plan, site: string, input: JsonObject): WritePreview {
  const steps = plan.legs.map(({ write }) => requestOf(...withPlaceholders(write, plan, site, input)));
  const notes = notesOn(plan, input, JSON.stringify(steps));
  return { ...steps.pop()!, ...(steps.length > 0 && { steps }), notes };
}

export function withFiles(preview: WritePreview, files: FileFacts[]): WritePreview {
  const notes = files.map(
    ({ name, mediaType, size, sha256 }) =>
      `It sends the file "${name}": ${mediaType}, ${size} bytes, SHA-256 ${sha256}.`,
  );
  return files.length > 0 ? { ...preview, files, notes: [...notes, ...preview.notes] } : preview;
}

export function changesOf(present: JsonObject, { input, session }: RunOptions): Change[] {
  const redact = redactor(session ? tokensOf(session) : []);
  return Object.entries(present).map(([field, held]) => ({
    field,
    before: SECRET_NAME.test(field) ? HIDDEN : typeof held === 'string' ? redact(held) : held,
    after: input[field]!,
  }));
}

/** An approver who was shown one value has not agreed to overwrite another. */
export function checkStillAsShown(changes: Change[], shown: readonly Change[]): void {
  const stale = changes.find(({ field, before, after }) =>
    shown.some((each) => each.field === field && !isSameValue(each.before, before) && !isSameValue(after, before)),
  );
  if (!stale) return;
  const detail = `The record's ${stale.field} has changed since the preview, so nothing was sent. Call again for a new one`;
  throw new ToolError('conflict', detail);
}
