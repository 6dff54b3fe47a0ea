import { compileField, compileText, type Download, Page, selectAll, textOf, ToolError } from '#recipes';
import { shownAddress } from '../../net/addresses.js';
import { decodeText } from '../../net/bodies/charset.js';
import { headOf, isAttachment, statedName } from '../../net/bodies/file-names.js';
import type { HttpRequest } from '../../net/redirects.js';
import { type Streamed, streamingTo } from '../../net/bodies/streamed.js';
import { excerpt, LooksSignedOut } from '../failures.js';
import type { Frame } from '../frame.js';
import { checkStatus } from '../status.js';
import { discard, StoreFailure, takeFile, type Taken } from './transfer.js';

const NOTHING = Buffer.alloc(0);

/** Adds the file as the run's one row, or fails by what came in its place. */
export function conclude(taken: Taken, url: string, { signIn }: Download, frame: Frame): void {
  if ('row' in taken) {
    frame.rows = [{ fields: taken.row, locals: {} }];
    frame.records = 1;
    return;
  }
  const page = (frame.page = new Page({ url, text: decodeText(taken.standIn) }));
  const asksToSignIn = [signIn ?? [], 'input[type="password" i]']
    .flat()
    .some((field) => compileField(field)({ page }) !== undefined);
  if (asksToSignIn) throw new LooksSignedOut('signed_out', `${shownAddress(url)} asks to sign in`);
  const said = excerpt(textOf(selectAll('body', page.html)), 120);
  throw new ToolError('recipe_failed', `${shownAddress(url)} answered with a page in the place of the file: ${said}`);
}

/** A break cannot be told from the end, so the site must give no more when it is asked again. */
async function checkNoLonger(size: number, request: HttpRequest, { run }: Frame): Promise<void> {
  let again = Infinity;
  const measure = async ({ bytes }: Streamed): Promise<Buffer> => {
    again = await discard(bytes, size);
    return NOTHING;
  };
  await run.sendAgain(request, streamingTo(measure));
  if (again > size) throw new ToolError('site_unavailable', 'the file was cut off');
}

export async function download(
  request: HttpRequest,
  example: Download,
  frame: Frame,
  { asksForInput, suggested }: { asksForInput: boolean; suggested?: string },
): Promise<void> {
  const name = suggested ?? compileText(example.name ?? '')(frame.scope);
  let taken: Taken | undefined;
  let refusal: Error | undefined;
  const take = async ({ url, headers, bytes, isOpenEnded }: Streamed): Promise<Buffer> => {
    const disposition = headers['content-disposition'];
    const isOffered = isAttachment(disposition) || statedName(disposition) !== undefined;
    const arriving = { ...headOf(headers, url, name), isOffered, size: Number(headers['content-length']) || 0, bytes };
    const checkEnd = isOpenEnded ? (size: number) => checkNoLonger(size, request, frame) : undefined;
    try {
      taken = await takeFile(arriving, example, frame.run, checkEnd);
    } catch (error) {
      // The store's own failure is none of the site's, and no reason to ask that again.
      if (!(error instanceof StoreFailure)) throw error;
      refusal = error.cause as Error;
    }
    return taken && 'standIn' in taken ? taken.standIn : NOTHING;
  };
  const page = await frame.run.send(request, undefined, streamingTo(take));
  if (refusal) throw refusal;
  checkStatus(page, frame, asksForInput);
  if (!taken || page.status !== 200)
    throw new ToolError(
      'site_unavailable',
      `${shownAddress(page.url)} answered ${page.status}, without the whole file`,
    );
  conclude(taken, page.url, example, frame);
}
