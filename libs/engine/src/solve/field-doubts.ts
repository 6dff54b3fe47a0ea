import { readerOf, type Reader } from '#recipes';
import type { Doubt } from './doubts.js';
import type { FieldReading } from './field-solver.js';
import { briefly, withRivals } from './fields.js';
import type { RowsStep } from './reading.js';

function withField(step: RowsStep, field: string, reader: Reader): RowsStep {
  return { ...step, fields: { ...step.fields, [field]: briefly(reader) } };
}

export function doubtAboutField(field: string, readings: FieldReading[]): Doubt {
  return {
    kind: 'field',
    key: field,
    question: `The sample's "${field}" fits several readings of the page. Which is meant?`,
    readings: readings.map(({ reader, name }, at) => ({
      id: JSON.stringify({ ...reader, required: undefined, among: undefined, single: undefined, rivals: undefined }),
      label: name ? `The value under "${name}"` : `Reading ${at + 1}`,
      apply: (step) => withField(step, field, reader),
    })),
    guard: (step) => withField(step, field, withRivals(readings)),
  };
}

/** An empty value may be the truth, or a text in a form that the sample did not show. */
export function doubtAboutGaps(field: string): Doubt {
  return {
    kind: 'field',
    key: `gaps ${field}`,
    question: `Some rows have a text in the place of "${field}", but nothing like the sample's in it. What are they?`,
    readings: [
      { id: 'empty', label: `Rows without a "${field}"`, apply: (step) => step },
      {
        id: 'no rows',
        label: 'Not rows of this list',
        apply: (step) => ({ ...step, where: [...(step.where ?? []), { field, is: 'filled' }] }),
      },
    ],
    guard: (step) => withField(step, field, { ...readerOf(step.fields[field]!), required: 'every' }),
  };
}
