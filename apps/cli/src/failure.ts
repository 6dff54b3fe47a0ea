export const EXIT = { done: 0, failed: 1, misused: 2, held: 3, unknown: 4, ahead: 5 };

export const EXIT_MEANINGS: Record<keyof typeof EXIT, string> = {
  done: 'The command did its work.',
  failed: 'It failed, or one of its tests or checks did.',
  misused: 'The command line is wrong.',
  held: 'A write waits for approval, and has not run.',
  unknown: 'A write may have happened. Look at the site before you repeat it.',
  ahead: '"apply --check" passed, but the folder lacks a change that was made here.',
};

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
