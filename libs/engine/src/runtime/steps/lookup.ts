import { type Json, type LookupStep, ToolError } from '#recipes';
import type { Session } from '../../net/types.js';
import { excerpt, SiteRefusal } from '../failures.js';
import { type Frame, setOwn } from '../frame.js';
import { type Choices, loosely, meantHit } from './hits.js';
import { refersTo } from './references.js';
import type { Program, Surroundings, TaskStep } from './types.js';

const CHOICES_SHOWN = 12;
const NO_SESSION = {};

export function compileLookup(step: LookupStep, surroundings: Surroundings): TaskStep {
  const known: Choices = new Map(Object.entries(step.choices).map(([label, value]) => [label, new Set([value])]));
  const refresh = step.refresh && surroundings.compileInner(step.refresh);
  // Choices that depend on the call, such as the labels of one project, are not those of the next call.
  const canRemember = !step.fresh && !refersTo(step.refresh ?? [], 'input', 'vars', 'row');
  // Then every example reads them too, and so can show that finding none is the site's own answer.
  const isAlwaysRead = !canRemember && known.size === 0;
  const learned = new WeakMap<Session | typeof NO_SESSION, Choices>();

  async function valueFor(label: string, frame: Frame): Promise<string> {
    const owner = frame.run.options.session ?? NO_SESSION;
    let choices = learned.get(owner) ?? known;
    let values = valuesOf(label, choices);
    if (values.length !== 1 && refresh) {
      const read = await readChoices(refresh, frame);
      if (read.choices.size === 0 && !read.sawEmptyState && !step.search) {
        throw isAlwaysRead
          ? new SiteRefusal('invalid_input', 'the site finds nothing for this input')
          : new ToolError('recipe_failed', 'reading the choices again found none');
      }
      choices = new Map([...known, ...read.choices]);
      if (canRemember) learned.set(owner, choices);
      values = valuesOf(label, choices);
    }
    if (step.search) return meantHit(step, label, choices, values);

    const [value] = values;
    const subject = `${step.input} ${JSON.stringify(excerpt(label, 80))}`;
    if (value === undefined) throw new ToolError('invalid_input', `${subject} is not one of ${listed(choices)}`);
    if (values.length > 1) {
      throw new ToolError('invalid_input', `${subject} is ambiguous: the site has ${values.length} such choices`);
    }
    return value;
  }

  return {
    kind: 'task',
    async run(frame) {
      const { input, vars } = frame.scope;
      const given = Object.hasOwn(input, step.input) ? (input[step.input] ?? null) : null;
      if (given === null) return;

      if (!Array.isArray(given)) return setOwn(vars, step.as, await valueFor(asText(given), frame));
      const values: string[] = [];
      for (const entry of given) values.push(await valueFor(asText(entry), frame));
      setOwn(vars, step.as, values);
    },
  };
}

function valuesOf(label: string, choices: Choices): string[] {
  const exact = choices.get(label);
  if (exact) return [...exact];
  const wanted = loosely(label);
  return [...new Set([...choices].flatMap(([other, values]) => (loosely(other) === wanted ? [...values] : [])))];
}

async function readChoices(refresh: Program, frame: Frame): Promise<{ choices: Choices; sawEmptyState: boolean }> {
  const inner = frame.inner();
  await refresh(inner);
  const choices: Choices = new Map();
  for (const { fields } of inner.rows) {
    const { label = null, value } = fields;
    if (label === null || value === undefined) continue;
    choices.set(asText(label), (choices.get(asText(label)) ?? new Set<string>()).add(asText(value ?? '')));
  }
  return { choices, sawEmptyState: inner.sawEmptyState };
}

function asText(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function listed(choices: Choices): string {
  const shown = [...choices.keys()].slice(0, CHOICES_SHOWN).map((label) => JSON.stringify(excerpt(label, 80)));
  const rest = choices.size - shown.length;
  return `the site's choices: ${shown.join(', ') || 'it has none'}${rest > 0 ? ` and ${rest} more` : ''}`;
}
