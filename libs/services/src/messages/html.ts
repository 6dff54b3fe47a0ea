import type { Summary } from './summary.js';
import { escapeHtml } from './text.js';

/** For a summary's lines, where a service sets no limit. */
export const PAGE_BYTES = 30_000;

export function linesAsHtml({ lines }: Pick<Summary, 'lines'>): string {
  return lines.map((line) => `<p>${escapeHtml(line)}</p>`).join('\n');
}
