import type { Row } from '#recipes';
import type { Tab } from '../browser/tab.js';
import { looksSignedOut } from '../page/sign-in-signs.js';
import { asText, scalarsOf } from '../values/text.js';
import { growFrame, hiddenHeight, type Measured, measureTexts } from './page-scripts.js';
import { BOX_ATTRIBUTE, withStructure } from './structure.js';
import type { Box, Picture } from './types.js';

export const MAX_HEIGHT = 4000;
const MAX_MEASURED = 30_000;
const MAX_BOXES = 3000;
const LONGEST_TEXT = 2000;
const MARGIN = 40;
const TIMEOUT_MS = 15_000;

/** How far down a row stands: where the rarest of its values is. */
function depthOf(row: Row | undefined, boxes: Box[]): number {
  const places = scalarsOf(row)
    .map((value) => boxes.filter(({ text }) => text.includes(asText(value))))
    .filter(({ length }) => length > 0);
  return places.sort((a, b) => a.length - b.length)[0]?.[0]?.y ?? 0;
}

/** Lets each frame show all of its document. Gives by how much the window must grow for the page, and for a frameset. */
async function unfold({ frames }: Tab): Promise<number> {
  let hidden = 0;
  for (const frame of frames.all().slice(1).reverse()) {
    const [element, by] = await Promise.all([frame.frameElement(), frame.evaluate(hiddenHeight)]);
    if (await element.evaluate(({ nodeName }) => nodeName === 'FRAME')) hidden = Math.max(hidden, by);
    else await element.evaluate(growFrame, Math.min(by, MAX_HEIGHT));
  }
  return Math.max(hidden, await frames.main.evaluate(hiddenHeight));
}

/** The texts of the page and of its frames, by their places in the page. */
async function measure({ frames }: Tab): Promise<Measured> {
  const all = await frames.main.evaluate(measureTexts, [BOX_ATTRIBUTE, 0, MAX_MEASURED, LONGEST_TEXT] as const);
  for (const frame of frames.all().slice(1)) {
    const element = await frame.frameElement();
    const place = await element.boundingBox();
    if (!place) continue;
    const border = await element.evaluate((each: Element) => each.clientTop);
    const settings = [BOX_ATTRIBUTE, all.boxes.length, MAX_MEASURED, LONGEST_TEXT] as const;
    for (const box of (await frame.evaluate(measureTexts, settings)).boxes)
      all.boxes.push({ ...box, x: Math.round(box.x + place.x + border), y: Math.round(box.y + place.y + border) });
  }
  return all;
}

/** Pictures what the tab shows; of a long page, the part with the row `near`. It leaves marks, so the tab is of no use after. */
export async function takePicture(tab: Tab, near?: Row): Promise<Picture> {
  const { page } = tab;
  await tab.waits.forDrawing();
  await tab.answerNotices();
  const { width, height: windowHeight } = page.viewportSize()!;
  const hidden = await unfold(tab);
  if (hidden > 0) {
    await page.setViewportSize({ width, height: Math.min(MAX_HEIGHT, windowHeight + hidden) });
    await tab.waits.settle();
  }

  const all = await measure(tab);
  const depth = depthOf(near, all.boxes);
  const top = depth < MAX_HEIGHT - windowHeight / 2 ? 0 : depth - MAX_HEIGHT / 2;
  const textsEnd = all.boxes.reduce((end, { y, height }) => Math.max(end, y + height), 0);
  const end = Math.min(all.height, textsEnd + MARGIN);
  const height = Math.min(MAX_HEIGHT, end - top);
  const clip = { x: 0, y: top, width, height };
  const jpeg = await page.screenshot({ type: 'jpeg', quality: 75, fullPage: true, clip, timeout: TIMEOUT_MS });

  const snapshot = await tab.snapshot();
  const isInside = (box: Box): boolean => box.y >= top && box.y + box.height <= top + height;
  return {
    url: snapshot.url,
    takenAt: new Date().toISOString(),
    jpeg: jpeg.toString('base64'),
    width,
    height,
    boxes: withStructure(all.boxes, snapshot, isInside)
      .slice(0, MAX_BOXES)
      .map((box) => ({ ...box, y: box.y - top })),
    isCut: height < end,
    looksSignedOut: looksSignedOut(snapshot),
  };
}
