import type { ExportFormat } from '#recipes';

const FEED_CAP = /^(5|10|12|15|20|25|30|40)$/;

/** Sites stop an export at such a number of rows, its header perhaps among them, and rarely say so. */
export function isUsualCap(rows: number, format: ExportFormat | undefined): boolean {
  if (format === 'feed' && FEED_CAP.test(String(rows))) return true;
  const isLargeCap = (count: number): boolean =>
    count >= 1000 && (count % 500 === 0 || Number.isInteger(Math.log2(count)));
  return (rows > 0 && rows % 50 === 0) || isLargeCap(rows) || isLargeCap(rows + 1);
}
