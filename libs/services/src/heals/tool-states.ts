import { Injectable } from '@nestjs/common';
import { BehaviorSubject, first, firstValueFrom, fromEvent, map, takeUntil } from 'rxjs';
import { coalesce } from '../database/coalesce.js';
import { ChangeFeed } from '../database/change-feed.js';
import { type Health, healthOf, type ToolState } from '../domain/health.js';
import { StateRepository } from './state.repository.js';

/** The health and the pin of every compiled tool, in memory. */
@Injectable()
export class ToolStates {
  readonly refresh = coalesce(() => this.load());
  private readonly states = new BehaviorSubject(new Map<string, ToolState>());

  constructor(
    feed: ChangeFeed,
    private readonly repository: StateRepository,
  ) {
    feed.subscribe('catalog', this.refresh);
  }

  find(name: string): ToolState | undefined {
    return this.states.value.get(name);
  }

  /** What anyone who sees the tool may know. */
  summaryOf(name: string): { health: Health; isPinned: boolean } {
    const state = this.find(name);
    return { health: healthOf(state), isPinned: state?.isPinned ?? false };
  }

  /** True once `holds` does, false if the signal fires first. */
  async until(name: string, holds: (state?: ToolState) => boolean, signal: AbortSignal): Promise<boolean> {
    if (signal.aborted) return holds(this.find(name));
    const held = this.states.pipe(
      map((states) => holds(states.get(name))),
      first(Boolean),
      takeUntil(fromEvent(signal, 'abort')),
    );
    return firstValueFrom(held, { defaultValue: false });
  }

  private async load(): Promise<void> {
    this.states.next(new Map((await this.repository.all()).map((state) => [state.name, state])));
  }
}
