import { ToolError } from '#recipes';
import type { MissingValue } from './types.js';

/** A build's failure that names the values of its sample that the site does not show. */
export class SampleNotFound extends ToolError {
  constructor(
    detail: string,
    readonly missing: MissingValue[],
  ) {
    super('build_failed', detail);
  }
}
