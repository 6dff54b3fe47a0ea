import { compileField, compileWhen, type HttpStep, type JsonObject, type Page, ToolError } from '#recipes';
import { shownAddress } from '../../net/addresses.js';
import type { HttpRequest } from '../../net/redirects.js';
import { compileFetchAhead, type FetchAhead } from '../ahead/index.js';
import { numberingOf } from '../ahead/numbering.js';
import { checkWhole, confirmed } from '../faltering/cut-off.js';
import { setOwn } from '../frame.js';
import { checkGraphqlErrors, checkStatus } from '../status.js';
import { type Arrival, compileAskingAgain } from './asking-again.js';
import { compilePager, otherPageSize, type NextPage } from './http-paging.js';
import { compileRequest } from './http-request.js';
import { refersTo } from './references.js';
import type { SourceStep } from './types.js';

export const PAST_THE_END = [400, 404, 410, 416, 422];

/** A page that has been read, and the way to the one after it. */
interface PageRead {
  page: Page;
  rows?: number;
  next: NextPage;
}

export function compileHttp(step: HttpStep): SourceStep {
  const renderRequest = compileRequest(step);
  const isWanted = step.when === undefined ? undefined : compileWhen(step.when);
  const pager = step.paginate && compilePager(step.paginate, step.charset);
  const save = compileSave(step);
  const usesInput = refersTo(
    [step.url, step.query, step.headers, step.json, step.form, step.multipart],
    'input',
    'vars',
  );
  const isGraphql = [step.json, step.query, step.form].flat().some(hasGraphqlKey);
  // A server that keeps the position itself pages by the same form again and again.
  const mustDiffer = step.paginate !== undefined && !('submit' in step.paginate);
  // It would also turn another page if it were asked again.
  const mayRepeat = ({ method }: HttpRequest): boolean => mustDiffer || method === 'GET';
  // A cursor names a row, which stays the same when others leave.
  const mayShift = step.paginate !== undefined && !('cursor' in step.paginate);
  const controls = step.paginate && !('var' in step.paginate) ? step.paginate : undefined;
  const askUntilSound = compileAskingAgain(controls ?? {});
  const startFetchingAhead = compileFetchAhead(step, renderRequest);

  return {
    kind: 'source',
    async run(frame, sink) {
      if (isWanted && !isWanted(frame.scope)) return;
      const { run } = frame;
      const scope = { ...frame.scope, loop: pager?.start(frame.scope) ?? {} };

      /** Undefined unless a further page follows and is wanted. */
      const read = (page: Page, before?: PageRead): PageRead | undefined => {
        const asked = before?.next;
        // Some sites refuse a page past the end.
        if (asked?.mustBeEmpty ? PAST_THE_END.includes(page.status) : asked?.pastEnd?.includes(page.status)) {
          sink.sawTheEnd();
          return undefined;
        }
        checkStatus(page, frame, !before && usesInput);
        if (isGraphql) checkGraphqlErrors(page);
        if (frame.isTopLevel) run.checkCarrying((carrying) => carrying.dropsByRedirect(page));
        if (run.options.usual) checkWhole(page, sink.inspector && run.options.usual, () => sink.rowsOn(page) > 0);
        // An `expect` step knows better why a value is missing, so it speaks first.
        const saveFailure = save(page, scope.vars, !before);
        const outcome = sink.accept(page);
        if (saveFailure) throw saveFailure;
        if (asked?.mustBeEmpty) {
          if (outcome.isEmpty || outcome.isRepeat) return undefined;
          throw otherPageSize(page, before?.rows);
        }
        if (asked?.divert && outcome.isRepeat) sink.sawTheEnd();

        const next = sink.sawEmptyState ? undefined : pager?.next(page, outcome, scope.loop);
        if (next && outcome.isRepeat) throw notAdvancing(`${shownAddress(page.url)} repeats an earlier page`);
        if (!next || (!next.isCertain && sink.hasReachedTotal)) return undefined;
        return sink.wantsAnother(next.isCertain) ? { page, rows: outcome.read, next } : undefined;
      };

      const checkCarrying = ({ method, url, body }: HttpRequest): void => {
        if (frame.isTopLevel) run.checkCarrying((carrying) => carrying.drops({ method, url: url.href, body }));
      };

      const arrivalAt = (request: HttpRequest, { page, rows = 0, next }: PageRead): Arrival => {
        const askBeyond = async (): Promise<Page | undefined> => {
          if (next.beyond) return run.send(await renderRequest({ ...scope, loop: next.beyond }));
          const isLink = controls && request.method === 'GET';
          const numbering = isLink && numberingOf(new URL(page.requestedUrl), request.url, rows);
          return numbering
            ? run.send({ ...request, url: numbering.addressOf(numbering.next + numbering.step) })
            : undefined;
        };
        return {
          by: controls ? 'control' : next.isCertain ? 'flag' : 'guess',
          pastEnd: next.pastEnd,
          askAgain: mayRepeat(request) || !sink.inspector ? () => run.send(request) : undefined,
          askBeyond,
        };
      };

      const first = await renderRequest(scope);
      checkCarrying(first);
      const answer = await run.send(first);
      let last = read(answer.format ? await confirmed(answer, () => run.send(first)) : answer);
      if (!last) return;

      const requests = [first];
      const sent = new Set([JSON.stringify(first)]);
      let ahead: FetchAhead | undefined;
      try {
        while (last) {
          const { page, rows = 0, next }: PageRead = last;
          scope.loop = next.loop ?? scope.loop;
          const own = await renderRequest(scope);
          const request = next.divert?.(own) ?? own;
          if (mustDiffer) {
            const identity = JSON.stringify(request);
            if (sent.has(identity)) throw notAdvancing(`${shownAddress(request.url)} would be asked the same again`);
            sent.add(identity);
          }
          checkCarrying(request);
          requests.push(request);
          ahead ??= startFetchingAhead(frame, sink, scope, request);
          const coming = next.mustBeEmpty ? undefined : ahead?.next({ page, read: rows, request, loop: scope.loop });
          const come = await (coming ?? run.send(request));
          last = read(next.mustBeEmpty ? come : await askUntilSound(come, arrivalAt(request, last), sink, frame), last);
        }
      } finally {
        ahead?.end();
      }
      if (!mayShift || sink.hasStatedTotal) return;
      await sink.inspector?.readOnePageAgain((at) => (mayRepeat(requests[at]!) ? run.send(requests[at]!) : undefined));
    },
  };
}

export function notAdvancing(reason: string): ToolError {
  return new ToolError('recipe_failed', `the pages do not advance: ${reason}`);
}

function hasGraphqlKey(body: unknown): boolean {
  return typeof body === 'object' && body !== null && ('query' in body || 'extensions' in body);
}

function compileSave(step: HttpStep): (page: Page, vars: JsonObject, isFirst: boolean) => ToolError | undefined {
  const saves = Object.entries(step.save ?? {}).map(([name, field]) => ({
    name,
    read: compileField(field),
    isOptional: step.optional?.includes(name) ?? false,
  }));
  return (page, vars, isFirst) => {
    for (const { name, read, isOptional } of saves) {
      try {
        const value = read({ page });
        if (value !== undefined) setOwn(vars, name, value);
        else if (isFirst && !isOptional) throw new ToolError('recipe_failed', `${shownAddress(page.url)} lacks it`);
      } catch (cause) {
        if (!(cause instanceof ToolError)) throw cause;
        return new ToolError(cause.code, `save.${name}: ${cause.message}`, { cause });
      }
    }
    return undefined;
  };
}
