export const code = (text) => `\`${text}\``;
export const codes = (texts) => texts.map(code).join(', ');
export const blocks = (parts) => parts.filter(Boolean).join('\n\n');

export function table(header, rows) {
  const line = (cells) => `| ${cells.map((cell) => String(cell ?? '').replaceAll('|', '\\|')).join(' | ')} |`;
  return [header, header.map(() => '---'), ...rows].map(line).join('\n');
}

/** A property of a JSON Schema as an item of a list. `notes` come after its name. */
export function item(name, property, notes = []) {
  const { description = '', enum: values = [] } = property;
  const isExplained = values.every((value) => description.includes(code(value)));
  const all = [...notes, !isExplained && codes(values)].filter(Boolean);
  return `- ${code(name)}${all.length > 0 ? ` (${all.join('; ')})` : ''}${description && `: ${description}`}`;
}
