import {
  compileJson,
  compileParameters,
  compileText,
  compileUrl,
  type HttpStep,
  isObject,
  type Json,
  type JsonObject,
  type LookupStep,
  type Scope,
  percentDecoded,
} from '#recipes';
import { SECRET_NAMES } from '../lexicon/credentials.js';
import { containing } from '../lexicon/match.js';
import { FORM_TYPE } from '../runtime/steps/http-request.js';
import { type Pair, placeholder } from './parts.js';
import { methodOf, type Plan } from './plan.js';

/** What a call would send. What it reads from the site first, and any secret, is named between « and ». */
export interface WritePreview {
  method: string;
  url: string;
  headers: Record<string, string>;
  body?: Json;
  notes: string[];
}

export const SECRET_NAME = containing(SECRET_NAMES);
const LATER_VALUE = /\{\{\s*((?:vars|session|now)\.[^|}\s]+)[^}]*\}\}/g;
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
  return template.replace(/([?&][^=&?]*=)([^&#{]+)(?=[&#]|$)/g, (pair, name: string) =>
    SECRET_NAME.test(name.slice(1, -1)) ? name + HIDDEN : pair,
  );
}

function meaningOf(reference: string, { before }: Plan, input: JsonObject): string {
  const [root, name = ''] = reference.split(/\.(.*)/);
  if (root === 'now') return 'the time';
  if (root === 'session') return `${name} of the session`;
  const lookup = before.find((step): step is LookupStep => step.op === 'lookup' && step.as === name);
  return lookup ? `the site's value for ${lookup.input} ${JSON.stringify(input[lookup.input] ?? null)}` : name;
}

/** The step and a scope in which all that is not known yet is a placeholder. */
function withPlaceholders(plan: Plan, site: string, input: JsonObject): [HttpStep, Scope] {
  const { url, query, headers, json, form, multipart } = plan.write;
  const vars: JsonObject = {};
  const templates = withoutSecrets({
    url: urlWithoutSecrets(url),
    query,
    headers,
    json,
    form,
    multipart,
  } as JsonObject);
  const text = JSON.stringify(templates).replace(LATER_VALUE, (_, reference: string) => {
    const name = `v${Object.keys(vars).length}`;
    vars[name] = placeholder(meaningOf(reference, plan, input));
    return `{{vars.${name}}}`;
  });
  return [
    { ...plan.write, ...(JSON.parse(text) as object) },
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

function notesOn({ before, write }: Plan, input: JsonObject, shown: string): string[] {
  const unseen = Object.entries(input).filter(([name]) => !JSON.stringify(write).includes(`input.${name}`));
  const given = unseen.map(([name, value]) => `${name} ${JSON.stringify(value)}`).join(', ');
  return [
    ...(shown.includes('«') ? ['What stands between « and » is filled in just before sending.'] : []),
    ...(write.write?.form ? ["The form's other fields are sent as the site then has them."] : []),
    ...(given && before.length > 0 ? [`The steps that prepare the request are given ${given}.`] : []),
  ];
}

export function previewOf(plan: Plan, site: string, input: JsonObject): WritePreview {
  const [step, scope] = withPlaceholders(plan, site, input);
  const address = compileUrl(step.url, step.query, step.charset)(scope).href;
  const url = address.replace(/%C2%AB(?:(?!%C2%AB).)*?%C2%BB/g, (text) => percentDecoded(text.replaceAll('+', ' ')));
  const content = bodyOf(step, scope);
  const own = Object.entries(step.headers ?? {}).map(([name, text]): Pair => [
    name.toLowerCase(),
    compileText(text)(scope),
  ]);
  const headers = { ...(content && { 'content-type': content.type }), ...Object.fromEntries(own) };
  const request = { method: methodOf(step), url, headers, ...(content && { body: content.body }) };
  return { ...request, notes: notesOn(plan, input, JSON.stringify(request)) };
}
