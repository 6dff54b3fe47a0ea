/**
 * Keeps the rows of all options within `size` characters of JSON. An option that is cut says in `rowCount` how many
 * it has, and keeps first the rows that another option lacks, since those are what is asked about.
 */
export function withRowsWithin<T extends { rows?: object[]; rowCount?: number }>(options: T[], size: number): T[] {
  const written = options.map(({ rows }) => rows?.map((row) => JSON.stringify(row)));
  const sets = written.flatMap((texts) => (texts ? [new Set(texts)] : []));
  const isShared = (text: string): boolean => sets.every((set) => set.has(text));
  return options.map((option, at) => {
    const { rows, rowCount } = option;
    if (!rows) return option;
    const all = [...written[at]!.entries()];
    const byInterest = [...all.filter(([, text]) => !isShared(text)), ...all.filter(([, text]) => isShared(text))];
    let room = size / sets.length;
    const kept = new Set(byInterest.filter(([, text]) => (room -= text.length + 1) >= 0).map(([index]) => index));
    if (kept.size === rows.length) return option;
    return { ...option, rows: rows.filter((_, index) => kept.has(index)), rowCount: rowCount ?? rows.length };
  });
}
