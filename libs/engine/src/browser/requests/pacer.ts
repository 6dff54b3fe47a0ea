import { setTimeout as sleep } from 'node:timers/promises';
import { isWithin } from '../../net/addresses.js';
import type { Haste, Heard, SiteQueues } from '../../net/pacing/site-queues.js';
import type { Turns } from '../../net/pacing/turns.js';
import type { Access } from '../../net/types.js';

/**
 * Holds a tab to the limits of its tool's origins. A page keeps its turn until it is answered. A script's request
 * gives its turn back at once, since a long poll would keep it for good.
 */
export class Pacer {
  private held = 0;
  private letGoAt = 0;
  private hasBegun = false;
  /** When a request last left, by `performance.now()`. */
  private sentAt = performance.now();
  private ofPage?: Turns;

  constructor(
    private readonly queues: SiteQueues,
    private readonly access: Access,
    private readonly life: AbortSignal,
  ) {
    life.addEventListener('abort', () => this.endPage());
  }

  /** Without a rate it is not worth stopping each of them. */
  get pacesScripts(): boolean {
    return this.access.origins.some((origin) => this.queues.of(origin).hasRate);
  }

  /** Its scripts and styles then take turns too. */
  get meetsThrottle(): boolean {
    return this.access.origins.some((origin) => this.queues.throttleOf(origin));
  }

  /** When a request last waited for its turn. That time says nothing about the page. */
  get heldUpAt(): number {
    return this.held > 0 ? Date.now() : this.letGoAt;
  }

  async awaitTurn(url: URL, isPage: boolean): Promise<void> {
    if (isPage) this.endPage();
    if (!isWithin(url, this.access.origins)) return;
    if (isPage && this.access.manners?.hasDelay) await this.holding(this.access.manners.awaitTurn(this.life));
    const turns = this.queues.of(url.origin);
    if (!turns.tryTake()) {
      const { precedence, caller } = this.access.network;
      const claim = { signal: this.life, precedence, caller, isUnderWay: this.hasBegun };
      await this.holding(turns.take(claim));
    }
    this.sentAt = performance.now();
    this.hasBegun = true;
    if (!isPage || this.life.aborted) return turns.giveBack();
    this.endPage();
    this.ofPage = turns;
  }

  /** The page has been answered, or given up. */
  endPage(): void {
    const turns = this.ofPage;
    this.ofPage = undefined;
    turns?.giveBack();
  }

  isSlowed({ origin }: URL): boolean {
    return this.queues.throttleOf(origin)?.isSlowed() === true;
  }

  noteAnswer({ origin }: URL, heard: Omit<Heard, 'sentAt'>): Haste | undefined {
    return this.queues.noteAnswer(origin, { ...heard, sentAt: this.sentAt }, this.access.network.answers !== undefined);
  }

  waitOut(ms: number): Promise<void> {
    return this.holding(sleep(ms, undefined, { signal: this.life }));
  }

  private holding(wait: Promise<void>): Promise<void> {
    this.held++;
    return wait.finally(() => {
      this.held--;
      this.letGoAt = Date.now();
    });
  }
}
