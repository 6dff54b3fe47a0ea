import { type Page, ToolError } from '#recipes';
import { sentAwayBehind } from '../net/http/sent-away.js';
import type { Progress } from './doubts.js';

/** `not_found` or `invalid_input` on the word of a status alone, which a moved endpoint gives too. */
export class SiteRefusal extends ToolError {}

/** An `expect` step does not hold. */
export class UnmetExpectation extends ToolError {}

/** `signed_out` by the look of an answer, which a redesign can change too. */
export class LooksSignedOut extends ToolError {}

/** `recipe_failed` for a list that ends before its stated total in the way that a site's own cap ends it. */
export class LooksCapped extends ToolError {}

/** `site_unavailable` for an answer that is cut off or is a notice, which another reading may have whole. */
export class Spoiled extends ToolError {}

/** `recipe_failed` on the way through a list that the site had shown to go on. Whoever gives no more than that lacks rows. */
export class BrokenOff extends ToolError {
  constructor(
    failure: ToolError,
    readonly progress: Progress,
    readonly wasAskedAgain: boolean,
  ) {
    super(failure.code, failure.message, { cause: failure });
  }

  isPassedBy(found: Progress): boolean {
    return found.rows > this.progress.rows || found.records > this.progress.records;
  }
}

export function isRecipeFailure(error: unknown): error is ToolError {
  return error instanceof ToolError && error.code === 'recipe_failed';
}

/** For a run with a session that the site sent to another origin. Only a new sign-in shows whether the site has moved. */
export function lapseBy(departure: ToolError): LooksSignedOut {
  const detail = `The site sends its visitor away to sign in: ${departure.message}`;
  return new LooksSignedOut('signed_out', detail, { cause: departure });
}

export function lapseIfSentToSignIn(error: unknown): unknown {
  const departure = isRecipeFailure(error) ? sentAwayBehind(error) : undefined;
  return departure?.isToSignIn ? lapseBy(departure) : error;
}

/** The page that a run was reading when it failed. */
export const pageBehind = new WeakMap<ToolError, Page>();

const located = new WeakSet<Error>();

/** Names the innermost step, such as `2` or `3.1`, where the recipe may be at fault. To any other cause it adds nothing. */
export function inStep(label: string, error: unknown): unknown {
  if (!(error instanceof ToolError) || located.has(error)) return error;
  const Failure =
    [SiteRefusal, LooksSignedOut, UnmetExpectation, LooksCapped, Spoiled].find((kind) => error instanceof kind) ??
    ToolError;
  const isOfRecipe = error.code === 'recipe_failed' || error.code === 'invalid_recipe';
  const message = isOfRecipe ? `${error.message} (step ${label})` : error.message;
  const result = new Failure(error.code, message, { cause: error, remedy: error.remedy });
  located.add(result);
  return result;
}

export function excerpt(text: string, length = 200): string {
  const collapsed = text
    .slice(0, 20 * length)
    .replace(/\s+/g, ' ')
    .trim();
  return collapsed.length > length ? `${collapsed.slice(0, length)}…` : collapsed;
}
