import type { Dialog } from 'playwright-core';
import { ToolError } from '#recipes';
import type { Exchange } from '../../net/types.js';
import type { Frames } from '../document/frames.js';
import { readActivity } from '../document/page-scripts.js';
import { wasReply } from './page-scripts.js';

/** The browser's own dialogs are all dismissed. Where one is all that came of an action, the page still shows the rows from before. */
export class NativeDialogs {
  private latest?: { dialog: Dialog; at: number };

  constructor(private readonly frames: Frames) {
    frames.page.on('dialog', (dialog) => (this.latest = { dialog, at: Date.now() }));
  }

  /** `sent` is the traffic of the action that began at `startedAt`. */
  async checkAction(startedAt: number, sent: Exchange[]): Promise<void> {
    const { dialog, at = 0 } = this.latest ?? {};
    if (!dialog || at < startedAt || sent.some(({ kind }) => kind !== 'data')) return;
    let isReply = sent.length > 0;
    for (const frame of this.frames.all()) {
      const elapsed = Date.now() - startedAt;
      if ((await frame.evaluate(readActivity)).unchangedMs < elapsed) return;
      isReply ||= await frame.evaluate(wasReply);
    }
    if (!isReply) return;
    const said = JSON.stringify(dialog.message().slice(0, 200));
    throw dialog.type() === 'alert'
      ? new ToolError('invalid_input', `the site shows nothing new, and says ${said}`)
      : new ToolError('recipe_failed', `the site asks ${said}, and a tool that reads agrees to nothing`);
  }
}
