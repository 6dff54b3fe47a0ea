import { createHash } from 'node:crypto';
import type { Basis, Capture } from '../capture/types.js';
import type { Session } from '../net/types.js';
import type { BuildRequest } from '../spec/types.js';

/** The site moves on, and so do the tokens in its pages. */
const FRESH_MS = 30 * 60_000;

function digest(parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex');
}

export function basisOf(request: BuildRequest, session: Session | undefined): Basis {
  const { url, task, inputs, authority, recording, traffic, isFromApp = false, sample, fields, returns } = request;
  return {
    way: digest([url, task, inputs, authority ?? 'read', recording, traffic, isFromApp, session]),
    rows: digest([sample, fields, returns, request.reader]),
    takenAt: Date.now(),
  };
}

/** What a build may take over from another's capture: all of it, the pages without what was picked on them, or nothing. */
export function useOf({ basis }: Capture, now: Basis): 'whole' | 'pages' | undefined {
  if (basis?.way !== now.way || now.takenAt - basis.takenAt > FRESH_MS) return undefined;
  return basis.rows === now.rows ? 'whole' : 'pages';
}
