import type { BatchProgress } from '#client';
import { counted } from '../format.js';

export function progressInWords({ total, succeeded, failed }: BatchProgress): string {
  const done = `${(succeeded + failed).toLocaleString('en')} of ${counted(total, 'input')} run`;
  return failed > 0 ? `${done}, ${failed.toLocaleString('en')} failed` : done;
}
