// Socket errors, and Postgres's classes 08 (connection) and 57P (shutting down or starting).
const OUTAGE_CODE = /^(ECONNREFUSED|ECONNRESET|EPIPE|ETIMEDOUT|EHOSTUNREACH|ENOTFOUND|EAI_AGAIN|08...|57P0[123])$/;
const OUTAGE_MESSAGE = /^(Connection terminated|timeout exceeded when trying to connect)/;

/** The engine and the build queue wrap their own network errors, so a bare one comes from the database's driver. */
export function isDatabaseOutage(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  return OUTAGE_CODE.test((error as NodeJS.ErrnoException).code ?? '') || OUTAGE_MESSAGE.test(error.message);
}
