import type { ExportFormat } from '#recipes';

const FILE_CAP = /^(50|(10|20|25|30|50)0+|1024|2048|4096|65536)$/;
const FEED_CAP = /^(5|10|12|15|20|25|30|40)$/;

/** Sites stop an export at such a number of rows, its header perhaps among them, and rarely say so. */
export function isUsualCap(rows: number, format: ExportFormat | undefined): boolean {
  if (format === 'feed' && FEED_CAP.test(String(rows))) return true;
  return FILE_CAP.test(String(rows)) || (rows > 500 && FILE_CAP.test(String(rows + 1)));
}
