import {
  applyTransforms,
  readerOf,
  type Json,
  type Page,
  type Reader,
  type Step,
  type ToolDefinition,
  type Transform,
} from '#recipes';
import { valueKey } from '../values/compare.js';
import { dateFormats } from '../solve/values/dates.js';
import { asText, isBlank, unique, wordsOf } from '../values/text.js';
import { booleansOf, numbersOf } from '../infer/choice/shapes.js';
import type { Column } from '../page/columns.js';
import { shapeOf } from '../runtime/checks/shape.js';
import { magnitudes, median } from '../runtime/checks/values.js';
import type { Memories } from './memories.js';
import { typeOfField } from './schemas.js';

const MAX_SHAPES = 4;
const MOSTLY = 0.7;
const PLAUSIBLE_FACTOR = 20;
/** A match takes one of the strong ones: a value that only has the right form may be a lookalike. */
const EVIDENCE = { name: 4, values: 3, code: 3, partOfName: 1, form: 1.5 };

function readersOf(field: string, steps: Step[]): Reader[] {
  return steps.flatMap((step) => {
    if (step.op === 'each') return readersOf(field, step.steps);
    const own = (step.op === 'map' || step.op === 'select') && Object.hasOwn(step.fields, field);
    return own ? readerOf(step.fields[field]!) : [];
  });
}

function namesIn({ column, label, path, css }: Reader): string[] {
  const key = path && /([\w-]+)['\]]*$/.exec(path)?.[1];
  const mark = css && /[.#]([\w-]+)[^\s>.#]*$/.exec(css)?.[1];
  return [typeof column === 'string' ? column : undefined, label, key, mark].flatMap((name) => name ?? []);
}

/** `FF-5200` is `FF-9999`: unlike a date or an amount, few other columns look like it. */
function codeOf(value: Json): string | undefined {
  return typeof value === 'string' && /^\p{Lu}[^\s\p{Ll}]*\d[^\s\p{Ll}]*$/u.test(value)
    ? value.replace(/\d/g, '9')
    : undefined;
}

function share(values: Json[], test: (value: Json) => boolean): number {
  const filled = values.filter((value) => !isBlank(value));
  return filled.filter(test).length / Math.max(1, filled.length);
}

function converted(texts: string[], transforms: Transform[], page: Page): Json[] | undefined {
  try {
    return texts.map((text) => (text === '' ? null : (applyTransforms(text, transforms, page) ?? null)));
  } catch {
    return undefined;
  }
}

/** What a field was called and what its values were like, by which it is known when none of its old values is left. */
export class Fingerprint {
  readonly old: Json[];
  private readonly names: string[];
  private readonly readers: Reader[];
  private readonly shapes: string[];
  private readonly type: string;
  private readonly typical: number;

  constructor(
    readonly field: string,
    tool: ToolDefinition,
    memories: Memories,
  ) {
    this.readers = readersOf(field, [...(tool.fallback?.steps ?? []), ...tool.recipe.steps]);
    this.names = unique([field, ...this.readers.flatMap(namesIn)].map((name) => wordsOf(name).join(' ')));
    this.old = memories.valuesOf(field);
    this.type = this.old.length > 0 ? typeof this.old[0] : typeOfField(tool, field);
    const checks = tool.checks?.fields?.[field];
    const seen = this.old.flatMap((value) => (typeof value === 'string' ? shapeOf(value) : []));
    this.shapes = unique([...seen, ...(checks?.shapes ?? [])]);
    this.typical = median(magnitudes(this.old)) || (checks?.numbers?.typical ?? 0);
  }

  /** Whether a new version reads the field under one of its old names. */
  isCalledSoIn({ recipe, fallback }: ToolDefinition): boolean {
    const names = readersOf(this.field, [...(fallback?.steps ?? []), ...recipe.steps]).flatMap(namesIn);
    return names.some((name) => this.names.includes(wordsOf(name).join(' ')));
  }

  /** The column's values as the field had them, if they are of its type. */
  valuesOf(column: Column, page: Page): Json[] | undefined {
    if (this.type === 'number') return numbersOf(column, page);
    if (this.type === 'boolean') return booleansOf(column);
    if (this.type !== 'string') return undefined;
    const shown = column.texts.map((text) => text || null);
    const learned = this.readers.flatMap(({ transforms, path }) =>
      transforms && !path ? [converted(column.texts, transforms, page)] : [],
    );
    const ways = [...learned, shown, this.asOldDates(column.texts, page)];
    return ways.find((values) => values?.some((value) => !isBlank(value)) && this.hasForm(values)) ?? shown;
  }

  /** How much speaks for the column being this field. */
  evidenceFor({ names }: Column, values: Json[]): number {
    if (values.every(isBlank) || !this.hasForm(values)) return 0;
    const called = names.filter(({ source }) => source !== 'wrapper').map(({ text }) => wordsOf(text).join(' '));
    const known = new Set(this.old.filter((value) => typeof value === 'string').map(valueKey));
    const codes = new Set(this.old.flatMap((value) => codeOf(value) ?? []));
    const sharesWord = (name: string): boolean => this.names.some((own) => name.split(' ').includes(own));
    return (
      EVIDENCE.form +
      (called.some((name) => this.names.includes(name))
        ? EVIDENCE.name
        : called.some(sharesWord)
          ? EVIDENCE.partOfName
          : 0) +
      (share(values, (value) => known.has(valueKey(value))) >= 0.4 ? EVIDENCE.values : 0) +
      (codes.size <= MAX_SHAPES && share(values, (value) => codes.has(codeOf(value) ?? '')) >= MOSTLY
        ? EVIDENCE.code
        : 0)
    );
  }

  private hasForm(values: Json[]): boolean {
    if (this.type === 'number') {
      const size = median(magnitudes(values));
      const sizes = [...magnitudes(this.old), this.typical];
      const isNear = size * PLAUSIBLE_FACTOR > Math.min(...sizes) && size < Math.max(...sizes) * PLAUSIBLE_FACTOR;
      return !size || !this.typical || isNear;
    }
    if (this.shapes.length === 0 || this.shapes.length > MAX_SHAPES) return true;
    const isWords = (shape: string): boolean =>
      this.shapes.includes('a') && /^[^Y]*a[^Y]*$/.test(shape) && shape.includes(' ');
    return (
      share(values, (value) => this.shapes.includes(shapeOf(asText(value))) || isWords(shapeOf(asText(value)))) >=
      MOSTLY
    );
  }

  /** Only where one reading fits: 03/04/2025 alone could be March or April. */
  private asOldDates(texts: string[], page: Page): Json[] | undefined {
    const reproduces = (format: string): boolean =>
      this.old.every(
        (value) => converted([asText(value)], [{ op: 'date', from: format, to: format }], page)?.[0] === value,
      );
    const readings = dateFormats(asText(this.old[0]))
      .filter(reproduces)
      .flatMap((to) =>
        dateFormats(texts.find(Boolean) ?? '').map((from) => converted(texts, [{ op: 'date', from, to }], page)),
      )
      .filter((values) => values !== undefined);
    return unique(readings, String).length === 1 ? readings[0] : undefined;
  }
}
