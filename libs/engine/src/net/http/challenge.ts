import { ToolError } from '#recipes';

type HeaderOf = (name: string) => string | undefined;

/** Only headers that come with nothing but a challenge. A page's words, or a header that just names the filter, prove none. */
const FILTERS: Record<string, (header: HeaderOf, status: number) => boolean> = {
  Cloudflare: (header) => header('cf-mitigated') === 'challenge',
  'AWS WAF': (header) => ['challenge', 'captcha'].includes(header('x-amzn-waf-action') ?? ''),
  Vercel: (header) => header('x-vercel-mitigated') === 'challenge',
  DataDome: (header, status) => header('x-dd-b') !== undefined && (status === 401 || status === 403),
};

/** What a bot filter answered in the site's place, in words, if it did. */
export function challengeIn(status: number, header: HeaderOf): string | undefined {
  for (const filter in FILTERS) {
    if (FILTERS[filter]!(header, status)) return `a bot challenge (${filter}, status ${status})`;
  }
  return undefined;
}

export function isBlocked(error: unknown): error is ToolError {
  return error instanceof ToolError && error.code === 'blocked';
}
