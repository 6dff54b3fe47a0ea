import type { Row } from '#recipes';
import type { Tab } from '../browser/tab.js';
import { looksSignedOut } from '../page/sign-in-signs.js';
import { asText, scalarsOf } from '../values/text.js';
import { hiddenHeight, measureTexts } from './page-scripts.js';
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

/** Pictures what the tab shows; of a long page, the part with the row `near`. It leaves marks, so the tab is of no use after. */
export async function takePicture(tab: Tab, near?: Row): Promise<Picture> {
  const { page } = tab;
  await tab.finishDrawing();
  const { width, height: windowHeight } = page.viewportSize()!;
  const hidden = await page.evaluate(hiddenHeight);
  if (hidden > 0) {
    await page.setViewportSize({ width, height: Math.min(MAX_HEIGHT, windowHeight + hidden) });
    await tab.settle();
  }

  const all = await page.evaluate(measureTexts, [BOX_ATTRIBUTE, MAX_MEASURED, LONGEST_TEXT] as const);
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
