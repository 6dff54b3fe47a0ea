import { escapePattern, escapeTemplate, type Template } from '#recipes';

/** What stands around a record's name in a caption that has numbers of the record's own, as "12. Printer (3)" does. */
export interface Numbered {
  before: string;
  after: string;
}

export function numberedAround(caption: string, name: string): Numbered | undefined {
  const at = caption.indexOf(name);
  const [before, after] = [caption.slice(0, at), caption.slice(at + name.length)];
  const isApart = !/[\p{L}\d]$/u.test(before) && !/^[\p{L}\d]/u.test(after);
  return at >= 0 && isApart && /\d/.test(before + after) && !(before + after).includes('"')
    ? { before, after }
    : undefined;
}

/** A pattern for any record's caption, whose group is the name. */
export function patternOf({ before, after }: Numbered): string {
  const anyNumbers = (text: string): string => text.split(/\d+/).map(escapePattern).join('\\d+');
  return `^\\s*${anyNumbers(before)}(.+?)${anyNumbers(after)}\\s*$`;
}

/** An XPath test for the caption of the record with this name, whatever its numbers. */
export function testOf({ before, after }: Numbered, name: Template): string {
  const [lead, tail] = [/\D*$/.exec(before)![0], /^\D*/.exec(after)![0]];
  const needle = `"${escapeTemplate(lead)}${name}${escapeTemplate(tail)}"`;
  const side = (which: 'before' | 'after', text: string): string => {
    const rest = `substring-${which}(normalize-space(),${needle})`;
    return text === ''
      ? `${rest}=""`
      : `translate(${rest},"0123456789","")="${escapeTemplate(text.replace(/\d/g, ''))}"`;
  };
  const sides = [side('before', before.slice(0, before.length - lead.length)), side('after', after.slice(tail.length))];
  return [`contains(normalize-space(),${needle})`, ...sides].join(' and ');
}
