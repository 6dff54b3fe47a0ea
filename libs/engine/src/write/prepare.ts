import { type JsonObject, type ToolDefinition, ToolError } from '#recipes';
import { isBlocked } from '../net/http/challenge.js';
import type { HttpRequest } from '../net/redirects.js';
import type { Engine } from '../runtime/engine.js';
import { LooksSignedOut } from '../runtime/failures.js';
import { Frame } from '../runtime/frame.js';
import { compileSteps } from '../runtime/program.js';
import { describedAmong, firstStepOf, playPage } from './from-page.js';
import { withExampleKeys } from './missing-record.js';
import type { Plan } from './plan.js';
import { presentValues } from './present.js';
import { formPageOf, renderWrite } from './request.js';
import { WriteRun } from './write-run.js';

export interface Prepared {
  /** The first request that the plain client sends. */
  request: HttpRequest;
  frame: Frame;
  /** What the record holds in the place of the inputs. */
  present: JsonObject;
}

function frameOf(run: WriteRun): Frame {
  const { site, input, session } = run.options;
  return new Frame(run, { site, input, session: session?.values ?? {}, loop: {}, vars: {} });
}

/** Does what comes before a write. */
export class Preparer {
  constructor(
    private readonly definition: ToolDefinition,
    private readonly plan: Plan,
    private readonly engine: Engine,
  ) {}

  async prepare(run: WriteRun): Promise<Prepared> {
    const [leg] = this.plan.legs;
    const frame = frameOf(run);
    const played = leg.write.write?.fromPage ? await this.play(run) : undefined;
    // Compiled anew, so that no lookup remembers an id that may have gone to another record since.
    if (!played) await compileSteps(leg.before)(frame).catch((error: unknown) => run.failAsLapsedOr(error));
    const request = played
      ? await describedAmong(played.stopped, leg.write, frame.scope)
      : await renderWrite(leg.write, frame.scope, formPageOf(leg.write, run.pages));
    run.checkAllowed(request);
    return { request, frame, present: presentValues(this.plan, run.pages, frame.scope, played?.held) };
  }

  /** What the record holds. Unlike `prepare`, it lets a page send no earlier step. */
  async look(run: WriteRun): Promise<JsonObject> {
    const end = firstStepOf(this.plan.write);
    if (end === Infinity) return (await this.prepare(run)).present;
    return presentValues(this.plan, [], frameOf(run).scope, (await this.play(run, end)).held);
  }

  /** Steps that fail for this record, and work for the example's, are not broken. */
  async failAsMissingOr(error: unknown, { shared, options, mayHaveLeft }: WriteRun): Promise<never> {
    const mayBeMissing =
      error instanceof LooksSignedOut || (error instanceof ToolError && error.code === 'recipe_failed');
    const other = mayBeMissing && !mayHaveLeft && withExampleKeys(this.plan, options.input, this.definition.examples);
    if (!other) throw error;
    const { strategy } = this.definition.recipe;
    const lookAt = (input: JsonObject): Promise<JsonObject> =>
      this.look(new WriteRun(shared, { ...options, input, onStep: undefined }, strategy));
    await lookAt(other.input).catch((cause: unknown) => Promise.reject(isBlocked(cause) ? cause : error));
    if (await lookAt(options.input).catch((cause: unknown) => (isBlocked(cause) ? Promise.reject(cause) : undefined)))
      throw new ToolError('site_unavailable', 'The site faltered before anything was sent. Call again', {
        cause: error,
      });
    const detail = `The site has no record for this ${other.keys.join(' and ')}, or none that it offers this change for`;
    throw new ToolError('not_found', detail, { cause: error });
  }

  private play(run: WriteRun, end?: number): ReturnType<typeof playPage> {
    return this.engine.withGuardedTab(run.options, (tab, guard) =>
      playPage(this.plan.legs[0], run, { tab, guard }, end),
    );
  }
}
