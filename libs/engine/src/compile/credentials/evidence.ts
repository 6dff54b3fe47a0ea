import { type JsonObject, type Page, selectAll, type Step, type ToolDefinition, type ToolError } from '#recipes';
import type { Session } from '../../net/types.js';
import { looksSignedOut } from '../../page/sign-in-signs.js';
import { isFatal, isFatalToStranger } from '../../probe/prober.js';
import { isInSession } from '../../session/in-session.js';
import type { BuildContext, BuildRequest } from '../../spec/types.js';
import { isSafeMethod, methodOf, planOf } from '../../write/plan.js';
import { escapeRegExp } from '../../values/text.js';
import { type Constant, MIN_INSIDE_LENGTH, withReplaced } from './constants.js';

/**
 * A `credential` may stand in no recipe. Nor may a `key`, which the user brought along, and which lets a stranger in
 * whatever becomes of the session. A `personal` value may be either, and is safer in the vault where that has room.
 */
export type Standing = 'credential' | 'key' | 'personal' | 'common';

/** With it, a 403 is told from other failures as it is for any session. */
const STRANGER: Session = { cookies: [], values: {}, headers: {} };
const SCRIPTS_READ = 12;

/** Another value of the same form. */
function altered(value: string): string {
  const next = (sign: string): string =>
    ({ 9: '0', f: 'a', z: 'g', F: 'A', Z: 'G' })[sign] ?? String.fromCharCode(sign.charCodeAt(0) + 1);
  return value.replace(/[\da-z](?=.{0,5}$)/gi, next);
}

/** The recipe as far as the request with the constant, if that only reads. */
function readsUpTo({ step }: Constant, tool: ToolDefinition): Step[] | undefined {
  if (step.op === 'goto') return [{ op: 'http', url: step.url, query: step.query, charset: step.charset }];
  const steps = tool.authority === 'write' ? planOf(tool.recipe).before : tool.recipe.steps;
  const at = steps.indexOf(step);
  const isUnsafe = tool.authority === 'write' && !isSafeMethod(methodOf(step));
  if (at < 0 || isUnsafe || tool.recipe.strategy === 'browser_script') return undefined;
  const check = steps[at + 1];
  return [...steps.slice(0, at + 1), ...(check?.op === 'expect' && check.otherwise === 'signed_out' ? [check] : [])];
}

/** Tells whose a constant is: by where it came from, by who else is given it, and by reads with another value. */
export class Evidence {
  private readonly publicPages = new Map<string, Promise<Page[]>>();

  constructor(
    private readonly request: BuildRequest,
    private readonly session: Session | undefined,
    private readonly context: BuildContext,
  ) {}

  async standingOf(constant: Constant, tool: ToolDefinition): Promise<Standing> {
    const { value, place, isOpaque } = constant;
    const { url, recording, traffic = [] } = this.request;
    const holds = (source: unknown): boolean =>
      [
        JSON.stringify(value).slice(1, -1),
        encodeURIComponent(value),
        new URLSearchParams({ '': value }).toString().slice(1),
      ].some((each) => JSON.stringify(source).includes(each));
    const isInAddress = holds([url, recording ?? null]);
    const isInFile = holds(traffic.map((each) => [each.url, each.requestHeaders, each.requestBody]));
    const isBrought = isInFile || isInAddress;
    // What a browser came by without a session or a hint, any visitor does.
    if (!isBrought && !(this.session && isOpaque)) return 'common';

    const steps = readsUpTo(constant, tool);
    const admits = (session: Session): Promise<boolean> | false =>
      steps !== undefined && this.admitsBy(constant, steps, tool, session);
    const isHeld = isOpaque && this.session !== undefined && isInSession(value, this.session);
    const admitsStranger = !isHeld && (await admits(STRANGER));
    const isKey = isHeld || admitsStranger || (place === 'header' && !!this.session && (await admits(this.session)));
    // A write is never tried, so there it is enough that no stranger is given the value.
    const isUntried = tool.authority === 'write' && !steps && isOpaque && this.session !== undefined;
    const isOwn = !isInAddress && ((isInFile && isOpaque) || place === 'header');
    if (!(isKey || isUntried || isOwn) || (await this.isPublic(value, isInAddress ? tool.site : url, tool)))
      return 'common';
    if (isBrought && admitsStranger) return 'key';
    // Sites refuse an unknown word, and another's id in an address, as they do a wrong key.
    const mayBeName = isInAddress || place === 'path' || !(isOpaque || place === 'header');
    const isSure = isKey || isUntried || (isInFile && isOpaque && place === 'header');
    return isSure && !mayBeName ? 'credential' : 'personal';
  }

  private async admitsBy(
    { value, isOpaque }: Constant,
    steps: Step[],
    tool: ToolDefinition,
    session: Session,
  ): Promise<boolean> {
    const own = await this.receptionOf(steps, tool, session);
    if (!own.page) return false;
    const other = await this.receptionOf(withReplaced(steps, value, altered(value)), tool, session);
    if (other.page) return looksSignedOut(other.page) && !looksSignedOut(own.page);
    // A secret link answers a wrong key as any missing page. It is known by a site that shows strangers nothing else.
    return other.isRefused || (isOpaque && session === STRANGER && !looksSignedOut(own.page) && this.isClosed(tool));
  }

  private async isClosed(tool: ToolDefinition): Promise<boolean> {
    const [front] = await this.shownToStrangers(tool.site, tool);
    return !!front && ([401, 403].includes(front.status) || selectAll('input[type="password"]', front.html).length > 0);
  }

  private async receptionOf(
    steps: Step[],
    tool: ToolDefinition,
    session?: Session,
  ): Promise<{ page?: Page; isRefused: boolean }> {
    const { engine, network, signal } = this.context;
    const { site, origins, recipe, examples } = tool;
    const input: JsonObject = examples[0] ?? {};
    const strategy = recipe.strategy === 'browser_script' ? 'html_fetch' : recipe.strategy;
    try {
      const options = { site, origins, network, signal, session, input, maxPages: 1, record: true };
      return { page: (await engine.run({ strategy, steps }, options)).pages[0], isRefused: false };
    } catch (error) {
      signal.throwIfAborted();
      if (session === STRANGER ? isFatalToStranger(error) : isFatal(error)) throw error;
      return { isRefused: (error as ToolError).code === 'signed_out' };
    }
  }

  /** A visitor without a session is given it, in the page or in one of its scripts. */
  private async isPublic(value: string, address: string, tool: ToolDefinition): Promise<boolean> {
    const pages = await this.shownToStrangers(address, tool);
    if (value.length >= MIN_INSIDE_LENGTH) return pages.some(({ text }) => text.includes(value));
    // A long script has any short value by chance.
    return new RegExp(`(?<!\\w)${escapeRegExp(value)}(?!\\w)`).test(pages[0]?.text ?? '');
  }

  private shownToStrangers(address: string, tool: ToolDefinition): Promise<Page[]> {
    if (!this.publicPages.has(address)) this.publicPages.set(address, this.readAsStranger(address, tool));
    return this.publicPages.get(address)!;
  }

  private async readAsStranger(address: string, { site, origins }: ToolDefinition): Promise<Page[]> {
    const { engine, network, signal } = this.context;
    const read = (url: string): Promise<Page | undefined> =>
      engine.fetch({ url }, { site, origins, network, signal }).catch((error: unknown) => {
        if (isFatalToStranger(error)) throw error;
        return undefined;
      });
    const page = await read(address);
    if (!page) return [];
    const sources = selectAll('script[src]', page.html)
      .map(({ attribs }) => attribs.src!)
      .filter((src) => URL.canParse(src, page.url));
    const scripts = await Promise.all(sources.slice(0, SCRIPTS_READ).map((src) => read(new URL(src, page.url).href)));
    return [page, ...scripts].filter((each) => each !== undefined);
  }
}
