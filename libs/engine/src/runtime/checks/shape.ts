const LONGEST_SHAPE = 12;
const LONGEST_TEXT = 200;
const YEAR = /(?<!\d)(?:19|20)\d\d(?!\d)/;

type Kind = 'letter' | 'digit' | 'space' | 'other';

function kindOf(character: string): Kind {
  const code = character.charCodeAt(0);
  if (code > 127) return /\p{L}/u.test(character) ? 'letter' : /\s/.test(character) ? 'space' : 'other';
  if (code >= 48 && code <= 57) return 'digit';
  if ((code >= 65 && code <= 90) || (code >= 97 && code <= 122)) return 'letter';
  return code === 32 || (code >= 9 && code <= 13) ? 'space' : 'other';
}

/**
 * `FF-5200` is `a-9`, `2031-05-25` is `Y-9-9`, and words, with or without a number, are `a`. Tools store shapes, so the
 * outcome must never change. Every call asks for many, which is why this is one pass and not four replacements.
 */
export function shapeOf(text: string): string {
  if (!/\d/.test(text)) return 'a';
  const short = text.slice(0, LONGEST_TEXT).trim();
  let [shape, between] = ['', ''];
  let [numbers, digits] = [0, 0];
  let [last, lastOfWord]: (Kind | undefined)[] = [];
  for (const character of short) {
    const kind = kindOf(character);
    if (digits > 0 && kind !== 'digit') {
      shape += digits === 4 ? 'Y' : '9';
      digits = 0;
    }
    if (kind === 'other') between += character;
    else if (kind === 'space') between += last === 'space' ? '' : ' ';
    else {
      const goesOn = kind === 'letter' && lastOfWord === 'letter' && (between === '' || joinsWords(between));
      if (!goesOn) shape += kind === 'letter' ? `${between}a` : between;
      if (kind === 'digit' && digits++ === 0) numbers++;
      between = '';
      lastOfWord = kind;
    }
    last = kind;
  }
  if (digits > 0) shape += digits === 4 ? 'Y' : '9';
  shape += between;
  if (numbers > 1 && YEAR.test(short)) return shape;
  return numbers === 0 || shape.length > LONGEST_SHAPE ? 'a' : shape.replaceAll('Y', '9');
}

function joinsWords(between: string): boolean {
  return between === ' ' || between === "'" || between === '’';
}
