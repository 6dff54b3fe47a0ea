import { withRowsWithin } from '#engine/questions/option-rows';
import type { Row } from '#recipes';

const MOST_ROWS = 10;
const LONG_TEXT = /^(.{300}).+$/su;
/** A job is read several times a second by whoever follows it. */
const MOST_CHARACTERS = 8000;

/** The first rows, small enough to go with a job. Secrets are hidden before a text is cut, which could leave half of one. */
export function glimpseOf(rows: Row[], hide: (text: string) => string): Row[] {
  const short = JSON.parse(JSON.stringify(rows.slice(0, MOST_ROWS)), (_, value: unknown) =>
    typeof value === 'string' ? hide(value).replace(LONG_TEXT, '$1…') : value,
  ) as Row[];
  return withRowsWithin([{ rows: short }], MOST_CHARACTERS)[0]!.rows;
}
