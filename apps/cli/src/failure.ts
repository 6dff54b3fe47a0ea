/** An error whose message is all that the user needs: it is printed without a stack trace. */
export class Failure extends Error {}

export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  // `fetch` says only "fetch failed" and keeps the reason in its cause.
  if (error instanceof TypeError && error.cause !== undefined) return messageOf(error.cause);
  return error.message || (codeOf(error) ?? error.name);
}

export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}
