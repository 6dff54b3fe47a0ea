import type { Task } from './task.js';
import { unique } from '../values/text.js';
import type { Access } from '../runtime/types.js';
import type { BuildContext } from './types.js';

/** `origins` are those that the site's own pages were seen to ask. */
export function accessFor({ site }: Task, context: BuildContext, origins: string[] = []): Access {
  const { network, signal } = context;
  return {
    site,
    origins: unique([site, ...origins]),
    network,
    signal,
    show: context.show?.bind(context),
    showRows: context.showRows?.bind(context),
    saw: context.saw?.bind(context),
  };
}

export function notWaitingFor(unawaited: string[] | undefined, context: BuildContext): BuildContext {
  return { ...context, network: { ...context.network, unawaited } };
}

/** For compiling and validating a read: their tabs send no beacons, and no writes that the capture did not. */
export function holdingBackWrites(context: BuildContext, knownReads: string[] | undefined): BuildContext {
  return {
    ...context,
    network: { ...context.network, knownReads },
    report: (line) => context.report(line),
    show: undefined,
  };
}
