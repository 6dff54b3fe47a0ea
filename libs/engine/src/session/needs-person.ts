import { ToolError } from '#recipes';

/** A `signed_out` after which another attempt is useless, or could lock the account. */
export class NeedsPerson extends ToolError {}
