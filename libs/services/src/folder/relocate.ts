import { escapePattern, isObject, type ToolDefinition } from '#recipes';

/** Each is an origin, or an origin with a path prefix and no slash at its end. */
export interface Move {
  from: string;
  to: string;
}

const SITE = '{{site}}';
/** What follows an address if it is only the start of a longer name or number. */
const GOES_ON = String.raw`(?![\w~@-]|\\?\.\w|:\d|%(?!2F|3F|23))`;
const SPELLINGS = [String, encodeURIComponent, escapePattern];

/** Before a path from the root: a link's selector, a request's name, a pattern's start, or a pattern's "any host". */
const PATH_FOLLOWS =
  /((?:\[|@)(?:href|action|formaction|src)\s*(?:\^?=|,)\s*["']|^(?:GET|HEAD|POST|PUT|PATCH|DELETE) |^\^\(?|:\/\/\[\^\/\][+*])(\/(?!\/)[^"']*)/g;
/** A pattern that skips so many segments of an address. */
const COUNTS_SEGMENTS = /(:\/\/\[\^\/\]\+\(\?:\/\[\^\/\?#\]\*\)\{)(\d+)/g;

export function originOf(address: string): string {
  return new URL(address).origin;
}

export function prefixOf(address: string): string {
  return address.slice(originOf(address).length);
}

/** Whether a tool names a page under this address. */
export function isUsedBy(tool: ToolDefinition, address: string): boolean {
  const starts = [address, ...(originOf(address) === tool.site ? [SITE, '"'].map((at) => at + prefixOf(address)) : [])];
  return new RegExp(`(?:${starts.map(escapePattern).join('|')})${GOES_ON}`).test(JSON.stringify(tool));
}

/** The tool as if it had been built where the moves lead. The first is that of its own site. */
export function relocateTool(tool: ToolDefinition, moves: Move[]): ToolDefinition {
  const { site, origins, unawaited } = tool;
  const movedOrigins = (list: string[]): string[] => [
    ...new Set(
      list.flatMap((origin) => {
        const own = moves.filter(({ from }) => originOf(from) === origin);
        return own.length > 0 ? own.map(({ to }) => originOf(to)) : origin;
      }),
    ),
  ];
  return {
    ...relocate(tool, moves),
    site: moves[0] ? originOf(moves[0].to) : site,
    origins: movedOrigins(origins),
    ...(unawaited && { unawaited: movedOrigins(unawaited) }),
  };
}

/**
 * Moves the addresses in any JSON. It goes by how an address is written and knows no step, so that it holds for new
 * kinds of step, for rows and for watches. The first move is that of `{{site}}`.
 */
export function relocate<Value>(value: Value, moves: Move[]): Value {
  const [own] = moves;
  if (!own || moves.every(({ from, to }) => from === to)) return value;
  const moveWhole = moverOfAddresses(moves);
  const movePaths = moverOfPaths(moves, JSON.stringify(value));
  const [site, newSite] = [originOf(own.from), originOf(own.to)];

  const moveText = (text: string, key = ''): string => {
    if (key.toLowerCase() === 'origin' && text === site) return newSite;
    const [start = '', ...rests] = text.split(SITE);
    const atSite = rests.map((rest) => {
      if (!/^[/?#]/.test(rest) && (rest !== '' || key !== 'url')) return SITE + moveWhole(rest);
      const moved = moveWhole(site + rest);
      const origin = [newSite, site].find((each) => new RegExp(`^${escapePattern(each)}${GOES_ON}`).test(moved));
      return origin ? SITE + moved.slice(origin.length) : moved;
    });
    return movePaths(moveWhole(start), key) + atSite.join('');
  };
  const walk = (member: unknown, key?: string): unknown => {
    if (typeof member === 'string') return moveText(member, key);
    if (Array.isArray(member)) return member.map((each) => walk(each, key));
    if (!isObject(member)) return member;
    return Object.fromEntries(Object.entries(member).map(([name, each]) => [moveText(name), walk(each, name)]));
  };
  return walk(value) as Value;
}

/** In one pass and the longest first, so that two sites may swap places or lie within each other. */
function moverOfAddresses(moves: Move[]): (text: string) => string {
  const spelled = moves.flatMap(({ from, to }) => SPELLINGS.map((spell) => [spell(from), spell(to)] as const));
  const targets = new Map(spelled.toReversed());
  const known = [...targets.keys()].sort((a, b) => b.length - a.length).map(escapePattern);
  const address = new RegExp(`(?:${known.join('|')})${GOES_ON}`, 'g');
  return (text) => text.replace(address, (found) => targets.get(found)!);
}

/** A path from the root belongs to the site whose addresses in `whole` start as it does, and else to the first. */
function moverOfPaths(moves: Move[], whole: string): (text: string, key: string) => string {
  const sites = moves.map(({ from, to }, at) => {
    const leads = [originOf(from), ...(at === 0 ? [SITE, '"url":"'] : [])].map(escapePattern).join('|');
    const paths = [
      prefixOf(from),
      ...Array.from(whole.matchAll(new RegExp(`(?:${leads})(/[^"]*)`, 'g')), ([, path]) => path!),
    ];
    return { before: prefixOf(from), after: prefixOf(to), starts: new Set(paths.map(startOf).filter(Boolean)) };
  });
  const siteOf = (path: string): (typeof sites)[number] | undefined =>
    sites.find(({ starts }) => starts.has(startOf(path)));
  const swap = (path: string, spell: (text: string) => string): string => {
    const { before, after } = siteOf(path) ?? sites[0]!;
    return path.replace(new RegExp(`^${escapePattern(spell(before))}${before && GOES_ON}`), () => spell(after)) || '/';
  };
  const deeper = sites[0]!.after.split('/').length - sites[0]!.before.split('/').length;

  return (text, key) => {
    // A text that merely starts with a slash may be a separator or a unit.
    if (/^\/(?!\/)/.test(text)) return key === 'url' || siteOf(text) ? swap(text, String) : text;
    return text
      .replace(
        PATH_FOLLOWS,
        (_, lead: string, path: string) => lead + swap(path, /^[\^:]/.test(lead) ? escapePattern : String),
      )
      .replace(COUNTS_SEGMENTS, (_, lead: string, count: string) => lead + Math.max(0, Number(count) + deeper));
  };
}

/** Its first segment, as far as that is written out. */
function startOf(path: string): string {
  return /^\/([\w~%@-]*)/.exec(path)?.[1] ?? '';
}
