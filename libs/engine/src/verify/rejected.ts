import type { JsonObject } from '#recipes';
import { quote } from '../probe/calls.js';
import type { Dispute } from '../spec/types.js';

export class Rejected extends Error {
  /** `condemnsBrowser`: the same evidence speaks against the browser's recipe, which could not see it by itself. */
  constructor(
    reason: string,
    readonly inputs: JsonObject[] = [],
    readonly condemnsBrowser = false,
    readonly dispute?: Dispute,
  ) {
    super(inputs[0] ? `for ${quote(inputs[0])}, ${reason}` : reason);
  }
}

/** Of several inputs' failures, the one that says most about the browser's recipe, which may be published next. */
export function gravestOf(failures: unknown[]): unknown {
  const weightOf = (failure: unknown): number =>
    failure instanceof Rejected ? (failure.condemnsBrowser ? 2 : Number(failure.dispute !== undefined)) : 3;
  return failures.toSorted((a, b) => weightOf(b) - weightOf(a))[0];
}
