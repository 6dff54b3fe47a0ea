/** `feed` is RSS or Atom. */
export type ExportFormat = 'csv' | 'xlsx' | 'xml' | 'feed';

interface Served {
  url: string;
  headers: Record<string, string>;
}

const START_LOOKED_AT = 4000;
const ROOT = /<(?![?!])(?:[\w.-]+:)?([\w.-]+)/;
const COMMENTS = /<!--.*?(?:-->|$)/gs;

/** A server that does not know a file's type still names it, in its answer or its address. */
function isNamed({ url, headers }: Served, endings: string): boolean {
  const name = new RegExp(`[.=/](${endings})($|["&?;/])`, 'i');
  return name.test(headers['content-disposition'] ?? '') || name.test(url);
}

export function isSaidToBeWorkbook(served: Served): boolean {
  const type = served.headers['content-type'] ?? '';
  return /spreadsheetml|ms-excel/i.test(type) || (!/html|json|^text\//i.test(type) && isNamed(served, 'xlsx'));
}

function markupFormatOf(start: string, type: string): ExportFormat | undefined {
  const root = ROOT.exec(start.replace(COMMENTS, ''))?.[1]?.toLowerCase();
  if (root === 'rss' || root === 'feed' || (root === 'rdf' && start.includes('purl.org/rss'))) return 'feed';
  const isXml = /[/+]xml/.test(type) || (start.startsWith('<?xml') && !type.includes('html'));
  return isXml && root && root !== 'html' && root !== 'svg' ? 'xml' : undefined;
}

/** Undefined for a page, for JSON and for any other text. */
export function formatOf(served: Served & { text: string }): ExportFormat | undefined {
  const type = served.headers['content-type']?.toLowerCase();
  if (type?.includes('json')) return undefined;
  const start = served.text.slice(0, START_LOOKED_AT).trimStart();
  if (start.startsWith('<')) return /^<(!doctype )?html/i.test(start) ? undefined : markupFormatOf(start, type ?? '');
  // The client has turned a workbook into JSON.
  if (/^[[{]\s*["{[\]}]/.test(start)) return isSaidToBeWorkbook(served) ? 'xlsx' : undefined;
  if (/csv|separated-values|ms-excel/.test(type ?? '')) return 'csv';
  // A page that a script has written has no type, and one that only says "Signed out" has no tag.
  const isPage = type?.includes('html') && !served.headers['content-disposition'];
  return type !== undefined && !isPage && isNamed(served, 'csv|tsv') ? 'csv' : undefined;
}
