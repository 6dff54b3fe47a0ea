import { ToolError } from '../errors.js';
import { collapse, show } from '../values.js';

type Decimal = '.' | ',';

const MINUS = '[-−–]';
const CURRENCY = String.raw`(?:[A-Z]{0,3}\p{Sc}|${Intl.supportedValuesOf('currency').join('|')})`;
/** What needs none of the rules below. */
const USUAL = /^[$€£]?(\d{1,15}(?:\.\d+)?)$/;
const DIGITS = /\d+(?:[.,'’ ]\d+)*(?:[eE][-−+]?\d+)?/g;
/** A dash is a sign where it touches the number or its currency, or opens the text; not in `SKU-12` or `Price - 12`. */
const SIGN = new RegExp(
  String.raw`(?:(?:^|[^\p{L}\p{N}])${MINUS}|^(?:${CURRENCY} ?)?${MINUS} ?)(?:${CURRENCY} ?)?$`,
  'u',
);
const OPENS_DEBIT = new RegExp(String.raw`^(?:${CURRENCY} ?)?\( ?(?:${CURRENCY} ?)?$`, 'u');
const CLOSES_DEBIT = new RegExp(String.raw`^(?: ?(?:${CURRENCY}|%))? ?\)(?: ?(?:${CURRENCY}|%))?$`, 'u');
const MULTIPLIER = /^(?:[mbBGT]| ?(?:[kKM]|MM|[bmt]n|Mio|Mrd|Tsd))(?![\p{L}²³/])|^ ?[千万萬億亿]/u;
const MULTIPLIER_WORD = /^ ?(?:thousand|lakh|crore|(?:m|b|tr)illion)/i;
const NOT_FINITE = /^[-−+]?(?:nan|inf|infinity|∞)$/i;
const FOREIGN_DIGIT = /[¼-¾⅐-⅞]|(?![0-9])\p{Nd}/u;

/** The one number in a text, or null if it has no digits. */
export function parseNumber(source: string, decimal: Decimal = '.'): number | null {
  const usual = decimal === '.' && USUAL.exec(source);
  if (usual) return Number(usual[1]);
  const fail = (problem: string): never => {
    throw new ToolError('recipe_failed', `cannot read ${show(source)} as a number: ${problem}`);
  };
  const text = collapse(source);
  if (NOT_FINITE.test(text)) fail('it is not finite');
  if (FOREIGN_DIGIT.test(text)) fail('it has a fraction or digits other than 0 to 9');
  const [match, another] = text.matchAll(DIGITS);
  if (!match) return null;
  if (another) fail('it has several numbers');

  let before = text.slice(0, match.index);
  let digits = match[0];
  const after = text.slice(match.index + digits.length);
  if (/(?:^|[^\p{L}.])[.,]$/u.test(before)) {
    digits = `0${before.slice(-1)}${digits}`;
    before = before.slice(0, -1);
  }
  const isMoneyInBillions = /\p{Sc} ?$/u.test(before) && /^ [mBT](?!\p{L})/u.test(after);
  if (MULTIPLIER.test(after) || MULTIPLIER_WORD.test(after) || isMoneyInBillions) fail('its suffix changes its value');
  if (after === '-' || after === '−') fail('it ends in a minus sign');

  const plain =
    withoutGrouping(digits, decimal) ?? fail(`its digits are not grouped for the decimal sign "${decimal}"`);
  const value = Number(plain);
  if (!Number.isFinite(value) || (/^\d+$/.test(plain) && !Number.isSafeInteger(value))) fail('it is too large');
  const isNegative = SIGN.test(before) || (OPENS_DEBIT.test(before) && CLOSES_DEBIT.test(after));
  return isNegative && value !== 0 ? -value : value;
}

/** The same, where minutes and seconds may follow the number, as in `2:30`. */
export function parseDuration(source: string, decimal: Decimal = '.'): number | null {
  const [rest = '', minutes = 0, seconds = 0] = /(?<=\d):([0-5]\d)(?::([0-5]\d))?(?!\d)/.exec(source) ?? [];
  // Zero has no sign, so that is read from a one in its place.
  const sign = Math.sign(parseNumber(source.replace(rest, '').replace(/\d/, '1'), decimal) ?? 1);
  const whole = parseNumber(source.replace(rest, ''), decimal);
  if (whole === null || rest === '') return whole;
  return divide(whole * 3600 + sign * (Number(minutes) * 60 + Number(seconds)), 3600);
}

/** What stands around a text's number, less signs and spaces: `$`, `kg`, or the "from$" of "from $5". */
export function unitOf(text: string): string {
  return text.replace(/[^\p{L}\p{Sc}%‰°<>~≈≤≥]+|(?<=\d)e(?=[-−+]?\d)/gu, '').toLowerCase();
}

/** A word's ending may change with the count, as in "1 hit" and "2 hits". */
function isSameUnit(a: string, b: string): boolean {
  const stem = Math.max(3, a.length - 3, b.length - 3);
  return a === b || (Math.min(a.length, b.length) >= stem && a.slice(0, stem) === b.slice(0, stem));
}

/** A text with neither digits nor letters, such as a dash, is only empty. */
export function checkUnit(text: string, units: readonly string[]): void {
  const unit = unitOf(text);
  if (units.some((known) => isSameUnit(known, unit)) || !/[\p{L}\d]/u.test(text)) return;
  const known = units.filter(Boolean).map(show).join(' or ') || 'nothing';
  throw new ToolError('recipe_failed', `cannot read ${show(text)} as a number: only ${known} may stand by its digits`);
}

function withoutGrouping(digits: string, decimal: Decimal): string | undefined {
  const [mantissa = '', exponent] = digits.replace('−', '-').split(/e/i);
  const [whole = '', fraction, extra] = mantissa.split(decimal);
  if (extra !== undefined || (fraction !== undefined && /\D/.test(fraction))) return undefined;
  // In threes, or in twos before the last three as in India.
  if (!/^(?:\d+|[1-9]\d{0,2}(\D)\d{3}(?:\1\d{3})*|[1-9]\d?(?:,\d{2})+,\d{3})$/.test(whole)) return undefined;
  return whole.replace(/\D/g, '') + (fraction ? `.${fraction}` : '') + (exponent ? `e${exponent}` : '');
}

/** Without the noise of binary fractions: 1.1 / 100 is 0.011. */
export function divide(value: number, divisor: number): number {
  const quotient = value / divisor;
  if (!Number.isFinite(quotient)) throw new ToolError('recipe_failed', `${value} / ${divisor} is too large`);
  const power = Math.log10(divisor);
  if (!Number.isInteger(power)) return Number.isInteger(quotient) ? quotient : Number(quotient.toPrecision(15));
  const [mantissa, exponent] = value.toExponential().split('e');
  return Number(`${mantissa}e${Number(exponent) - power}`);
}
