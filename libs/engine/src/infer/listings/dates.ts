import { MONTHS } from '../../lexicon/fields.js';
import { anyOf } from '../../lexicon/match.js';

const MONTH = `${anyOf(MONTHS)}\\p{L}*\\.?`;
/** A text that is a date, with at most a weekday before it and a time after it. */
export const DATE = new RegExp(
  `^(?:\\p{L}+, |\\p{L}{2,3} |\\p{L}+day |\\d\\d?:\\d\\d,? )?(?:\\d{4}[-/]\\d\\d[-/]\\d\\d|\\d\\d?[./]\\d\\d?[./]\\d{4}|${MONTH} \\d\\d?, \\d{4}|\\d\\d? ${MONTH},? \\d{4})(?:\\W.{0,30})?$`,
  'iu',
);
