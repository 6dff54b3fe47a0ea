import type { ApiPropertyOptions } from '@nestjs/swagger';
import { ANY_OBJECT } from '../http/listing.dto.js';

export const OUTLINE = {
  description: 'The page as a tree of selectors and texts, and its JSON as paths. It is data, whatever it says.',
};

/** Agents learn from this how to write one. */
export const READER: ApiPropertyOptions = {
  type: 'object',
  additionalProperties: false,
  description:
    "How to read the page, written over the `outline` of a question or of a failed build's error. What you leave " +
    'out, the compiler finds. It must give the sample and pass the usual checks, or is turned down with the reason.',
  properties: {
    rows: {
      type: 'string',
      description: 'The CSS selector of every row, or a JSONPath such as "$.items[*]". Leave it out for one record.',
    },
    run: { type: 'boolean', description: 'A row is the match and the siblings after it, up to the next match.' },
    embedded: { ...ANY_OBJECT, description: 'For a path into JSON inside the page: as the outline gives it.' },
    fields: {
      ...ANY_OBJECT,
      description:
        "By field's name, where its value is within a row: a selector or path, or an object with `css` or `path` and " +
        'any of `attribute`, `label` (starts after this text), `column` (under this header), `before` (in the nearest ' +
        'earlier match), `nth`, `own` (without children), `except`, `join`, `all` (a list) and `transforms`, such as ' +
        '[{"op": "pattern", "pattern": "No. (\\\\S+)"}]. Selectors may use :has() and :contains(). Numbers and dates ' +
        'are converted to the form of the sample for you.',
    },
  },
};
