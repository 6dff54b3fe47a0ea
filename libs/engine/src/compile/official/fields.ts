import { escapePattern, type ExpectStep, type Field, type Reader, type Step } from '#recipes';
import { HEADER_MEMBERS, MARKUP_MEMBERS } from '../../lexicon/apis.js';
import { anyOf, containing } from '../../lexicon/match.js';
import type { PlainCandidate } from '../candidates/plain.js';
import { nodesOf, pathOf } from '../../page/json-leaves.js';
import { readAll } from '../../solve/proposals.js';
import { DeadEnd } from '../../probe/study.js';
import { unique } from '../../values/text.js';

const ENTITY = /&(#\d+|#x[\da-f]+|amp|lt|gt|quot|nbsp);/i;
const MARKUP_MEMBER = new RegExp(`(${anyOf(MARKUP_MEMBERS)})$`, 'i');

function readerOf(field: Field): Reader {
  return typeof field === 'string' ? { path: field } : field;
}

/** Two rows of a sample seldom show that a member holds markup. Its name does, or an entity in another row. */
function decoded(field: Field, { extraction }: PlainCandidate): Field {
  const reader = readerOf(field);
  if (reader.transforms) return field;
  const texts = readAll(reader, extraction.places).filter((value) => typeof value === 'string');
  const isMarkup =
    texts.length > 0 && (MARKUP_MEMBER.test(reader.path ?? '') || texts.some((text) => ENTITY.test(text)));
  return isMarkup ? { ...reader, transforms: [{ op: 'text', html: true }] } : field;
}

/** Rows that are arrays shift when the site gains a column, so each position that is read is tied to its name. */
function columnChecks({ extraction: { step, places } }: PlainCandidate): ExpectStep[] {
  const { json: row, page } = places[0]!;
  if (!Array.isArray(row)) return [];
  const header = nodesOf(page.json, ({ value }) => Array.isArray(value)).find(
    ({ keys, value }) =>
      containing(HEADER_MEMBERS).test(keys.join(' ')) && Array.isArray(value) && value.length === row.length,
  );
  const positions = Object.values(step.fields).flatMap(
    (field) => /^\$\[(\d+)\]/.exec(readerOf(field).path ?? '')?.[1] ?? [],
  );
  return unique(positions).map((position) => {
    const cell = header && (header.value as typeof row)[Number(position)]!;
    const name = nodesOf(cell ?? null).find(({ value }) => typeof value === 'string');
    if (!header || !name) throw new DeadEnd('its rows are lists of values without names');
    const path = pathOf([...header.keys, Number(position), ...name.keys]);
    const pattern = `^(${escapePattern(name.value as string)})$`;
    const what = `"${name.value as string}" as column ${Number(position) + 1}`;
    return { op: 'expect', present: { path, transforms: [{ op: 'pattern', pattern }] }, what };
  });
}

/** The candidate, with what the fields of an API need beyond those of a page's own requests. */
export function withApiFields(candidate: PlainCandidate): PlainCandidate {
  const { recipe, extraction, reading } = candidate;
  const fields = Object.entries(extraction.step.fields).map(
    ([name, field]) => [name, decoded(field, candidate)] as const,
  );
  const step = { ...extraction.step, fields: Object.fromEntries(fields) };
  const checks = columnChecks(candidate);
  const steps = recipe.steps.flatMap((each): Step[] => (each.op === 'map' ? [...checks, step] : [each]));
  return {
    ...candidate,
    recipe: JSON.parse(JSON.stringify({ ...recipe, steps })) as typeof recipe,
    extraction: { ...extraction, step },
    reading: reading.flatMap((each): Step[] => (each === extraction.step ? [...checks, step] : [each])),
  };
}
