import { type Download, ToolError } from '#recipes';
import type { Tab } from '../../browser/tab.js';
import { plainName, plainType } from '../../net/bodies/file-names.js';
import type { Frame } from '../frame.js';
import { checkedView } from '../checked-view.js';
import { conclude, download } from './download.js';
import { StoreFailure, takeFile } from './transfer.js';

const WAIT_MS = 20_000;
/** The client sets these for the request that it really sends. */
const NOT_RESENT = /^(cookie|user-agent|accept-|sec-|upgrade-insecure|if-|range)/;

/** Takes the file that the tab's last action leads to. The browser only shows the way to one that the site serves. */
export async function downloadFrom(tab: Tab, example: Download, frame: Frame, asksForInput: boolean): Promise<void> {
  const offer = await tab.whileAlive(tab.downloads!.next(WAIT_MS));
  if (!offer) {
    const { url, text } = await checkedView(tab, frame, asksForInput);
    return conclude({ standIn: Buffer.from(text) }, url, example, frame);
  }
  if (offer.request) {
    const { method, url, requestHeaders, requestBody: body } = offer.request;
    const headers = Object.fromEntries(Object.entries(requestHeaders).filter(([name]) => !NOT_RESENT.test(name)));
    const request = { method, url: new URL(url), headers, body };
    return download(request, example, frame, { asksForInput, suggested: offer.name });
  }
  // A script saves whatever it was given, an error too.
  const failed = tab.downloads!.refusal();
  if (failed) {
    const code = failed.status === 401 ? 'signed_out' : failed.status === 404 ? 'not_found' : 'site_unavailable';
    throw new ToolError(code, `the page made its file after a request that got status ${failed.status}`);
  }
  const { type, size, bytes } = await tab.whileAlive(tab.downloads!.open(offer));
  const name = plainName(offer.name ?? '');
  const arriving = { name, mediaType: plainType(type, name), isOffered: true, size, bytes };
  const taken = await takeFile(arriving, example, frame.run).catch((error: unknown) => {
    throw error instanceof StoreFailure ? error.cause : error;
  });
  conclude(taken, tab.page.url(), example, frame);
}
