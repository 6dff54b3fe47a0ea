import type { INestApplicationContext } from '@nestjs/common';
import { ModulesContainer } from '@nestjs/core';

/** Called when a stopping API takes no more requests, while everything that a call needs is still open. */
export interface OnDrain {
  /** Ends what only waits, and resolves when the work that must not be cut short is done. */
  onDrain(): Promise<unknown> | void;
}

export async function drainProviders(app: INestApplicationContext): Promise<void> {
  const providers = [...app.get(ModulesContainer).values()].flatMap((module) => [...module.providers.values()]);
  const instances = new Set(providers.map(({ instance }) => instance as Partial<OnDrain> | null | undefined));
  await Promise.all([...instances].map(async (instance) => instance?.onDrain?.()));
}
