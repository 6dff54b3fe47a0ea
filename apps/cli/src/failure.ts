/**
 * `held`: a write waits for approval. `unknown`: a write may have happened, so it is not safe to repeat.
 * `ahead`: a folder lacks a change that was made here.
 */
export const EXIT = { done: 0, failed: 1, misused: 2, held: 3, unknown: 4, ahead: 5 };

/** An error whose message is all that the user needs: it is printed without a stack trace. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly exitCode = EXIT.failed,
  ) {
    super(message);
  }
}

/** The command line itself is wrong, so the usage is printed too. */
export class UsageFailure extends Failure {}

export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  // `fetch` says only "fetch failed" and keeps the reason in its cause.
  if (error instanceof TypeError && error.cause !== undefined) return messageOf(error.cause);
  return error.message || (codeOf(error) ?? error.name);
}

export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}
