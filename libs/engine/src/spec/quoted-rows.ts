import { readerOf, type Field, type Recipe, type Step } from '#recipes';
import { hiddenKey } from '../runtime/onward/usual-keys.js';

// The compiler writes some texts of a page's rows into a recipe by itself. Behind a login, those may be private.

export const NOT_A_ROW = 'not_a_row';
/** What the guard expects that knows the strays of a build's pages by their words. */
export const NO_LOOKALIKE = 'nothing made like the rows that is not read';

const STRAY_LOCAL = new RegExp(`^(${NOT_A_ROW}|summary_label)_*$`);
const NEVER_MET: Step = {
  op: 'expect',
  present: { css: ':not(*)' },
  what: 'a recipe with the texts that were withheld from this one',
};

/** Whether a local is read only to leave out what is no row. Recipe files of release 0.1.0 call it `summary_label`. */
export function isStrayLocal(name: string): boolean {
  return STRAY_LOCAL.test(name);
}

function patternsOf(field: Field | undefined): string[] {
  const { transforms = [] } = field === undefined ? {} : readerOf(field);
  return transforms.flatMap((transform) => (transform.op === 'pattern' ? transform.pattern : []));
}

/** The quotes without which a step would give wrong rows: a value that shows the session to live, and strays that it filters out. */
export function neededQuotesOf(step: Step): string[] {
  if (step.op === 'expect') return step.otherwise === 'signed_out' ? patternsOf(step.present) : [];
  if (step.op !== 'select') return [];
  return (step.where ?? []).flatMap(({ field, value }) =>
    isStrayLocal(field) && value !== undefined ? [value, ...patternsOf(step.locals?.[field])] : [],
  );
}

function withSteps(recipe: Recipe, change: (step: Step) => Step | Step[]): Recipe {
  const replace = (key: string, member: unknown): unknown =>
    (key === 'steps' || key === 'refresh') && Array.isArray(member)
      ? (member as (Step | null)[]).flatMap((step) => (step?.op ? change(step) : [step]))
      : member;
  return JSON.parse(JSON.stringify(recipe, replace)) as Recipe;
}

/** It reads the same rows, and lacks at most the guard that names strays. */
export function withoutSpareQuotes(recipe: Recipe): Recipe {
  return withSteps(recipe, (step) => {
    if (step.op !== 'expect') return step;
    if (step.what === NO_LOOKALIKE && JSON.stringify(step.absent).includes(':not(:contains(')) return [];
    return step.usual ? { ...step, usual: step.usual.map(hiddenKey) } : step;
  });
}

/** Where it needed a quote, it fails. */
export function withoutQuotes(recipe: Recipe): Recipe {
  return withSteps(withoutSpareQuotes(recipe), (step) => {
    if (neededQuotesOf(step).length === 0) return step;
    if (step.op !== 'select') return NEVER_MET;
    const where = step.where!.filter(({ field }) => !isStrayLocal(field));
    const locals = Object.fromEntries(Object.entries(step.locals ?? {}).filter(([name]) => !isStrayLocal(name)));
    return [NEVER_MET, { ...step, where, locals }];
  });
}
