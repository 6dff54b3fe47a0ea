import { escapeTemplate, type HttpStep, ToolError } from '#recipes';
import type { Tab } from '../browser/tab.js';
import { plainName, plainType, statedName } from '../net/bodies/file-names.js';
import { sentAwayBehind } from '../net/http/sent-away.js';
import type { Access, Departure, Exchange } from '../net/types.js';
import { httpStepOf, shapeOf } from '../request/shape.js';
import type { Engine } from '../runtime/engine.js';
import { unique } from '../values/text.js';
import type { FileWay, Glimpse } from './types.js';

/** A site may hand a file on to a store, and that to a mirror. */
const MAX_ORIGINS = 4;

/** Whether two names are of one file, apart from what a browser does to a name as it saves it. */
export function isSameName(one: string, other: string): boolean {
  const bare = (name: string): string =>
    name
      .normalize('NFC')
      .replace(/ ?\(\d+\)(?=(\.\w+)*$)/, '')
      .replace(/[^\p{L}\p{N}]+/gu, ' ')
      .toLowerCase();
  // A browser adds the extension of the file's type to a name that has none.
  return [one, other].some((each, at) => {
    const rest = [other, one][at]!;
    return bare(each) === bare(rest) || (!rest.includes('.') && bare(each.replace(/\.\w+$/, '')) === bare(rest));
  });
}

/** Reads the start of what a request gives, and throws unless that is a file. */
export async function glimpseOf(request: Exchange, engine: Engine, access: Access, name = ''): Promise<Glimpse> {
  const shape = shapeOf(request);
  if (!shape) throw new ToolError('build_failed', 'The request for the file has a body that a recipe cannot send');
  const download = { name: escapeTemplate(name), isDisguised: true };
  const isGet = request.method === 'GET' && Object.keys(request.requestHeaders).length === 0;
  const step: HttpStep = isGet
    ? { op: 'http', url: escapeTemplate(request.url) }
    : httpStepOf(shape, access.site, () => undefined);
  const origins = unique([access.site, shape.origin]);
  for (;;) {
    let departure: Departure | undefined;
    const network = { ...access.network, onDeparture: (each: Departure) => (departure = each) };
    try {
      const { rows } = await engine.run(
        { strategy: 'html_fetch', steps: [{ ...step, download }] },
        { ...access, network, origins, input: {}, fields: [] },
      );
      return { ...(rows[0] as unknown as Glimpse), origins };
    } catch (error) {
      const isDowngrade = departure?.asked.protocol === 'https:' && departure.to.protocol !== 'https:';
      if (!departure || isDowngrade || sentAwayBehind(error)?.isToSignIn || origins.length > MAX_ORIGINS) throw error;
      origins.push(departure.to.origin);
    }
  }
}

/** With the cookies that the tab has gathered, if there is no login. */
export async function accessOf(tab: Tab, access: Access): Promise<Access> {
  const cookies = await tab.session.cookies();
  return { ...access, session: { values: {}, headers: {}, ...access.session, cookies } };
}

/** The file that the tab's last action has led to. */
export async function offeredIn(
  tab: Tab,
  waitMs: number,
  engine: Engine,
  access: Access,
): Promise<FileWay | undefined> {
  const offer = await tab.downloads!.next(waitMs);
  if (!offer) return undefined;
  const { request, name = '' } = offer;
  if (request)
    return { by: 'action', request, file: await glimpseOf(request, engine, await accessOf(tab, access), name) };
  const mediaType = plainType((await tab.downloads!.open(offer)).type, name);
  // A script that only saves what the site sent under this name is not needed.
  const fetched = tab.exchanges.findLast(
    ({ responseHeaders }) => statedName(responseHeaders['content-disposition']) === name,
  );
  return { by: 'action', request: fetched, file: { name: plainName(name), mediaType, origins: [access.site] } };
}
