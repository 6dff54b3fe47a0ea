import { compileCss } from '../html/select.js';
import { parsePath } from '../json/path-syntax.js';
import { compilePattern } from '../pattern.js';
import { HTML_KEYS, readerOf } from '../reading/field.js';
import { compileTransforms } from '../transforms/transforms.js';
import type { Embedded, Field, Reader } from '../types.js';
import type { Location } from './location.js';

/** A reader takes its value from one of these. */
const SOURCES: readonly (readonly (keyof Reader)[])[] = [
  ['path', 'embedded'],
  ['linked'],
  ['key'],
  ['header'],
  ['cookie'],
  HTML_KEYS,
];
const RIVALS = [
  ['column', 'before'],
  ['attribute', 'own'],
  ['attribute', 'image'],
  ['attribute', 'control'],
  ['fields', 'transforms'],
  ['fields', 'split'],
  ['all', 'key'],
  ['all', 'header'],
  ['all', 'cookie'],
] as const;

export function checkFields(fields: Record<string, Field> | undefined, location: Location): void {
  for (const [name, field] of Object.entries(fields ?? {})) checkField(field, location.at(name));
}

export function checkField(field: Field | undefined, location: Location): void {
  if (field === undefined) return;
  const reader = readerOf(field);
  const at = (key: keyof Reader): Location => (typeof field === 'string' ? location : location.at(key));
  const has = (key: keyof Reader): boolean => reader[key] !== undefined && reader[key] !== false;

  const used = SOURCES.flatMap((keys) => keys.find(has) ?? []);
  const [one, other] = used.length > 1 ? used : (RIVALS.find((keys) => keys.every(has)) ?? []);
  if (other) location.fail(`"${one}" and "${other}" cannot be used together`);
  const forLists = (['split', 'section'] as const).find(has);
  if (forLists && !reader.all) location.fail(`"${forLists}" needs "all"`);

  checkFields(reader.fields, at('fields'));
  checkSyntax(reader.path, parsePath, at('path'));
  checkSyntax(reader.css, compileCss, at('css'));
  checkSyntax(reader.except, compileCss, at('except'));
  checkSyntax(reader.before, compileCss, at('before'));
  checkSyntax(reader.named, compilePattern, at('named'));
  checkEmbedded(reader.embedded, at('embedded'));
  reader.rivals?.forEach((rival, index) => checkField(rival, location.at('rivals', index)));
  reader.transforms?.forEach((transform, index) => {
    location.at('transforms', index).attempt(() => compileTransforms([transform]));
  });
}

export function checkEmbedded(embedded: Embedded | undefined, location: Location): void {
  if (embedded?.format === 'flight' && !embedded.after) location.fail('the format "flight" needs "after"');
  checkSyntax(embedded?.css, compileCss, location.at('css'));
}

export function checkSyntax(
  source: string | undefined,
  compile: (source: string) => unknown,
  location: Location,
): void {
  if (source !== undefined) location.attempt(() => compile(source));
}
