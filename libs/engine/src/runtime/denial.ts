import { ToolError } from '#recipes';

/** The cause of a failure by status 403, which a lapsed session or a moved page can get too. */
export class Denial extends Error {
  constructor(readonly asksForInput: boolean) {
    super('403');
  }
}

export function denialBehind(error: unknown): Denial | undefined {
  if (error instanceof Denial) return error;
  return error instanceof ToolError ? denialBehind(error.cause) : undefined;
}

export function siteRefused(finding: string): ToolError {
  return new ToolError('site_refused', `The site denies access (403) ${finding}`);
}
