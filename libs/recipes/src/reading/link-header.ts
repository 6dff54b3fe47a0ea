import LinkHeader from 'http-link-header';

export interface HeaderLink {
  href: string;
  /** One relation, in lower case. */
  rel: string;
  type: string;
}

/** One of a header's comma-separated members, or one of its lines. */
const MEMBER = /(?:<[^<>]*>|"(?:\\.|[^"\\])*"?|[^,\n])+/g;
/** An address, a quoted text, or a parameter without a value, which the library takes for the start of the next one's name. */
const BARE_PARAMETER = /(<[^<>]*>|"(?:\\.|[^"\\])*"?)|;[^;="<]*(?=;)/g;

/** The links of a `Link` header. Each is parsed alone, so that a malformed one or a bare `crossorigin` hides no other. */
export function linksInHeader(header = ''): HeaderLink[] {
  return (header.match(MEMBER) ?? []).flatMap((member) => {
    try {
      return LinkHeader.parse(member.replace(BARE_PARAMETER, '$1')).refs.map(({ uri, rel = '', type = '' }) => ({
        href: String(uri),
        rel: rel.toLowerCase(),
        type,
      }));
    } catch {
      return [];
    }
  });
}

export function nextInHeader(header: string | undefined): string | undefined {
  return linksInHeader(header).find(({ rel }) => rel === 'next')?.href;
}
