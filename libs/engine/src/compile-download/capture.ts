import { type ActionStep, compileUrl, ToolError } from '#recipes';
import { getting } from '../browser/requests/downloads.js';
import { pageOf } from '../capture/pages.js';
import { replayThen } from '../capture/replay.js';
import type { Moment } from '../capture/types.js';
import { Clues } from '../explore/clues.js';
import { DEFAULT_BOUNDS, withExplorer } from '../explore/explore.js';
import { refuseSignInWall } from '../explore/explanation.js';
import { pathTo } from '../explore/marks.js';
import { recordedActions } from '../explore/recorded-actions.js';
import { opening } from '../explore/walker.js';
import { shownAddress, withoutFragment } from '../net/addresses.js';
import type { Access, Exchange } from '../net/types.js';
import { looksSignedOut } from '../page/sign-in-signs.js';
import { isFatal } from '../probe/prober.js';
import type { Task } from '../spec/task.js';
import type { BuildContext, BuildRequest } from '../spec/types.js';
import { unique } from '../values/text.js';
import { FileGoal } from './file-goal.js';
import { glimpseOf, isSameName, offeredIn } from './glimpse.js';
import type { DownloadCapture } from './types.js';

const SCRIPT_MS = 10_000;
const NAMED = 8;

interface Setup {
  task: Task;
  /** The sample's. */
  name?: string;
  context: BuildContext;
  access: Access;
}

/** An address or a request that gives the file without any page. */
async function captureAt(request: Exchange, { name, context, access }: Setup): Promise<DownloadCapture | undefined> {
  const file = await glimpseOf(request, context.engine, access).catch((error: unknown) => {
    if (isFatal(error)) throw error;
  });
  if (!file || (name !== undefined && !isSameName(file.name, name))) return undefined;
  const moment = { action: opening(request.url), exchanges: [], url: request.url, html: '', charset: 'utf-8' };
  return { moments: [moment], by: 'address', request, file };
}

/** A click on a plain link needs no browser to be repeated. */
function withLink(capture: DownloadCapture): DownloadCapture {
  const { moments, request, by } = capture;
  const href = moments.at(-1)!.control?.href;
  const isLink =
    by === 'action' && href !== undefined && request?.method === 'GET' && withoutFragment(href) === request.url;
  return isLink ? { ...capture, by: 'link', moments: moments.slice(0, -1) } : capture;
}

async function captureRecorded(request: BuildRequest, setup: Setup): Promise<DownloadCapture> {
  const { task, name, context, access } = setup;
  const recorded = recordedActions(request.recording, task);
  const actions = recorded.slice(0, recorded.findLastIndex(({ op }) => ['click', 'press', 'goto'].includes(op)) + 1);
  const last = actions.at(-1)!;
  const addressOf = ({ url }: ActionStep & { op: 'goto' }): string =>
    compileUrl(url)({ site: task.site, input: {}, session: {}, loop: {}, vars: {} }).href;
  const opened = last.op === 'goto' && (await captureAt(getting(addressOf(last)), setup));
  if (opened) return opened;

  const report = (line: string): void => context.report(line);
  const capture = await replayThen(
    actions,
    context.engine,
    access,
    report,
    request.isFromApp === true,
    async (tab, moments) => {
      const href = moments.at(-1)!.control?.href;
      const way = await offeredIn(tab, SCRIPT_MS, context.engine, access);
      if (way) return withLink({ moments, ...way });
      if (access.session && looksSignedOut(pageOf(moments.at(-1)!)))
        throw new ToolError('signed_out', `${shownAddress(moments.at(-1)!.url)} asks to sign in`);
      const where = href ? ` It opens ${shownAddress(href)}.` : '';
      throw new ToolError('recording_failed', `The recording must end with the action that saves the file.${where}`);
    },
  );
  // The name of an export often has the time in it.
  const timeless = (text: string): string => text.replace(/\d+/g, '0');
  if (name === undefined || isSameName(timeless(capture.file.name), timeless(name))) return capture;
  throw new ToolError('build_failed', `The recording saves "${capture.file.name}", where the sample says "${name}".`);
}

async function captureUnaided({ task, name = '', context, access }: Setup): Promise<DownloadCapture> {
  const { engine, asker } = context;
  const clues = new Clues({ ...task, returns: 'record', sample: [{ name }] });
  const manners = await engine.mannersAt(task.url, access.network);
  manners.setOut();
  const goal = new FileGoal(name, clues, engine, access, manners);
  const report = (line: string): void => context.report(line);
  return withExplorer({ clues, goal, engine, access, report, bounds: DEFAULT_BOUNDS, asker }, async (explorer) => {
    await explorer.search();
    const { best, stops, openings } = explorer;
    if (best) {
      const moments: Moment[] = pathTo(openings.get(best) ?? best).flatMap((stop) => stop.moments);
      report(`found the file at ${shownAddress(best.url)}`);
      return withLink({ moments, ...goal.ways.get(best)! });
    }
    if (!access.session) refuseSignInWall(explorer, task);
    const pages = unique(stops.map(({ url }) => new URL(url).pathname)).slice(0, NAMED);
    const met = goal.others.size > 0 ? ` It met ${[...goal.others].slice(0, NAMED).join(', ')}.` : '';
    throw new ToolError(
      'build_failed',
      `Exploring found no file named "${name}" on ${pages.join(', ')}.${met} Check the sample's name, or give a url nearer to the file or a recording of the task.`,
    );
  });
}

export async function captureFile(request: BuildRequest, setup: Setup): Promise<DownloadCapture> {
  if (request.recording !== undefined) return captureRecorded(request, setup);
  const given = (request.traffic ?? []).filter(({ method }) => method === 'GET' || !request.isFromApp);
  const isSaved = ({ responseHeaders }: Exchange): boolean =>
    given.length === 1 || 'content-disposition' in responseHeaders;
  for (const each of [...given.filter(isSaved).reverse(), getting(setup.task.url)]) {
    const capture = await captureAt(each, setup);
    if (capture) return capture;
  }
  if (setup.name !== undefined) return captureUnaided(setup);
  throw new ToolError(
    'build_failed',
    'The address gives no file. Give the sample {"name": ...} to look for, or a recording.',
  );
}
