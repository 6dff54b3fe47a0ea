import type { ElementHandle, Frame, Locator } from 'playwright-core';
import { meets } from '../document/conditions.js';
import { putBack, uncover } from './page-scripts.js';

/**
 * Uses a control with whatever lies over it out of the way, also in the documents around its frame. `use` is told whether
 * anything was. A dialog that comes while it waits is met by a second try.
 */
export async function withoutCovers<T>(control: Locator, use: (wasCovered: boolean) => Promise<T>): Promise<T> {
  const cleared = new Set<Frame>();
  const clear = async (): Promise<boolean> => {
    if (await meets(control, 'isInPlainSight')) return cleared.size > 0;
    let element: ElementHandle<Element> | null = await control.elementHandle();
    for (let frame = await element?.ownerFrame(); element && frame; frame = frame.parentFrame()) {
      if (await element.evaluate(uncover)) cleared.add(frame);
      element = frame.parentFrame() && ((await frame.frameElement()) as ElementHandle<Element>);
    }
    return cleared.size > 0;
  };
  try {
    return await use(await clear()).catch(async (error: unknown) => {
      const log = error instanceof Error && error.name === 'TimeoutError' ? error.message : '';
      const isUnclicked = log.includes('intercepts pointer events') && !log.includes('action done');
      if (!isUnclicked || !(await clear())) throw error;
      return use(true);
    });
  } finally {
    // It fails if the page has moved on.
    for (const frame of cleared) void frame.evaluate(putBack).catch(() => undefined);
  }
}
