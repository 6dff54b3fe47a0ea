import { type Page, ToolError } from '#recipes';
import type { Tab } from '../browser/tab.js';
import type { Frame } from './frame.js';
import { checkStatus } from './status.js';

/** What the tab shows, unless its document or the data behind it failed. */
export async function checkedView(tab: Tab, frame: Frame, asksForInput: boolean): Promise<Page> {
  await tab.waits.forDrawing();
  await tab.answerNotices();
  const page = await tab.snapshot();
  checkStatus(page, frame, asksForInput);
  const outage = tab.failedDataRequest();
  if (outage) throw new ToolError('site_unavailable', `the page's request to ${outage}`);
  return page;
}
