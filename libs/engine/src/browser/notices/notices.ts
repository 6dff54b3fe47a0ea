import { setTimeout as sleep } from 'node:timers/promises';
import type { Frame, Locator, Route } from 'playwright-core';
import { namesWrite, segmentsOf } from '../../net/safety.js';
import type { Exchange } from '../../net/types.js';
import type { Frames } from '../document/frames.js';
import type { WriteGuard } from '../requests/write-guard.js';
import { endpointOf, type OutgoingRequest, ruleOn } from '../requests/write-rules.js';
import { findNotice, isInNotice, type Notice, putNoticeAway, useNoticeControl } from './page-scripts.js';
import { CONSENT_TOPIC, NOTICE_WORDS } from './words.js';

/** A site that asks again and again is not answered for ever. */
const MOST_ANSWERS = 4;
const BUSY_FRAME_MS = 1000;

interface Met extends Notice {
  frame: Frame;
}

export interface Host {
  exchanges: Exchange[];
  rest(): Promise<void>;
  /** Brings the page back to where the actions had left it. `isNewPage`: it was replaced, and not just a frame of it. */
  restore(isNewPage: boolean): Promise<void>;
}

/** Whether a request tells the site of the answer. A bare "Reject" that leads to what is named as a change is not believed. */
function vouchingFor({ address, caption = '' }: Notice): (request: OutgoingRequest) => boolean {
  const isBelieved = address?.startsWith('http') && (caption.includes(' ') || !segmentsOf(address).some(namesWrite));
  return ({ url }) =>
    (isBelieved && endpointOf(url) === endpointOf(address!)) ||
    CONSENT_TOPIC.test(endpointOf(url).replace(/^\w+:\/\/[^/]*/, ''));
}

/**
 * Gives each request for consent the least that it offers: its refusal, also one behind its settings. One that has none
 * is hidden and gets no answer.
 */
export class Notices {
  /** How many have been dealt with. */
  count = 0;
  guard?: WriteGuard;
  private countAtOpening = 0;
  private isRestoring = false;

  constructor(
    private readonly frames: Frames,
    private readonly host: Host,
  ) {}

  get hasAnswered(): boolean {
    return this.count > this.countAtOpening;
  }

  noteOpening(): void {
    if (!this.isRestoring) this.countAtOpening = this.count;
  }

  /** Deals with one notice, if there is any. `replaced`: the control that was to be used is a part of it, and is not to be. */
  async meet(control?: Locator): Promise<'none' | 'answered' | 'replaced'> {
    const notice = await this.find(false);
    if (!notice) return 'none';
    const isAimedAt = await control?.evaluate(isInNotice).catch(() => false);
    // The only way past such a wall is a person's own choice, as a recording has it.
    if (notice.form === 'wall' && !notice.offers) return 'none';
    if (this.count - this.countAtOpening >= MOST_ANSWERS) return isAimedAt ? 'replaced' : 'none';
    this.count++;
    const first = this.host.exchanges.length;
    if (notice.offers) await this.use(notice);
    const panel = notice.offers === 'settings' ? await this.openedPanel(notice) : undefined;
    if (panel?.offers === 'refusal') await this.use(panel);
    await this.putAway(panel ?? notice);

    const sent = this.host.exchanges.slice(first);
    for (const exchange of sent) exchange.answersNotice = true;
    if (sent.some(({ kind }) => kind !== 'data')) {
      this.isRestoring = true;
      await this.host.restore(sent.some(({ kind }) => kind === 'document')).finally(() => (this.isRestoring = false));
    }
    return isAimedAt ? 'replaced' : 'answered';
  }

  async meetAll(): Promise<void> {
    while ((await this.meet()) === 'answered');
  }

  /** The settings may be shown in the notice, or beside it while it stays. */
  private async openedPanel(notice: Met): Promise<Met | undefined> {
    const panel = await this.find(true);
    return panel?.frame === notice.frame || panel?.offers === 'refusal' ? panel : undefined;
  }

  private async putAway({ frame, form }: Met): Promise<void> {
    // It fails if the answer has led to another page.
    await frame.evaluate(putNoticeAway, form === 'layer').catch(() => undefined);
  }

  private async find(isOpened: boolean): Promise<Met | undefined> {
    const pending = this.frames.all().map((frame) => ({ frame, isFloating: false }));
    for (const { frame, isFloating } of pending) {
      const finding = frame.evaluate(findNotice, { words: NOTICE_WORDS, isFloating, isOpened }).catch(() => undefined);
      const found = await (isFloating
        ? Promise.race([finding, sleep(BUSY_FRAME_MS, undefined, { ref: false })])
        : finding);
      if (found?.notice) return { ...found.notice, frame };
      // A notice may come from another origin. Nothing but its answers is read there.
      if (found?.hasFloatingFrame && !isFloating) {
        const loaded = frame.childFrames().filter((child) => child.url() !== '');
        pending.push(...loaded.map((child) => ({ frame: child, isFloating: true })));
      }
    }
    return undefined;
  }

  /** Words may have misled, so nothing that the click sends can change the site, but for the answer itself. */
  private async use(notice: Met): Promise<void> {
    const isVouched = vouchingFor(notice);
    const click = async (): Promise<void> => {
      await notice.frame.evaluate(useNoticeControl).catch(() => undefined);
      await this.host.rest();
    };
    if (this.guard) return this.guard.answering(isVouched, click);
    const judge = (route: Route): Promise<void> => {
      const request = route.request();
      const outgoing = {
        method: request.method(),
        url: request.url(),
        resourceType: 'XHR',
        body: request.postData() ?? '',
      };
      const mayWrite = ['command', 'write'].includes(ruleOn(outgoing, { isVouched }, new Set()));
      return mayWrite ? route.abort('aborted') : route.fallback();
    };
    const { page } = this.frames;
    await page.route('**', judge);
    await click().finally(() => page.unrouteAll({ behavior: 'ignoreErrors' }));
  }
}
