// Socket errors, and Postgres's 08 (connection), 57P (stopping or starting), 53300 (full), 57014 and 25P03 (time limits).
const OUTAGE_CODE =
  /^(ECONNREFUSED|ECONNRESET|EPIPE|ETIMEDOUT|EHOSTUNREACH|ENOTFOUND|EAI_AGAIN|08...|57P0[123]|53300|57014|25P03)$/;
const OUTAGE_MESSAGE =
  /^(Connection terminated|timeout exceeded when trying to connect|Query read timeout|Query runner already released|Client has encountered a connection error)/;

/** The engine and the build queue wrap their own network errors, so a bare one comes from the database's driver. */
export function isDatabaseOutage(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  return OUTAGE_CODE.test((error as NodeJS.ErrnoException).code ?? '') || OUTAGE_MESSAGE.test(error.message);
}
