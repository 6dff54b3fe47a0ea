import type { HttpStep, Scope } from '#recipes';
import type { HttpRequest } from '../../net/redirects.js';
import type { Frame } from '../frame.js';
import type { PageSink } from '../page-sink.js';
import { FetchAhead } from './fetch-ahead.js';

export type { FetchAhead };

type Start = (frame: Frame, sink: PageSink, scope: Scope, request: HttpRequest) => FetchAhead | undefined;

/** Gives a way to start fetching ahead, which declines for a list whose pages must be asked for in turn. */
export function compileFetchAhead(step: HttpStep, render: (scope: Scope) => Promise<HttpRequest>): Start {
  const { paginate: paging, save = {} } = step;
  const templates = JSON.stringify([step.url, step.query, step.headers, step.json, step.form, step.multipart]);
  const passesValuesOn = Object.keys(save).some((name) => templates.includes(`vars.${name}`));
  if (!paging || 'cursor' in paging || 'submit' in paging || passesValuesOn) return () => undefined;

  const habits = { aloneUntil: 0 };
  return ({ run, isTopLevel }, sink, scope, { method }) => {
    const isRead = run.authority ? run.authority === 'read' : method === 'GET';
    // The compiler studies requests in their order, and `each` is concurrent already.
    const isStudied = run.options.record === true || run.options.maxPages !== undefined;
    if (!isRead || isStudied || !isTopLevel || Date.now() < habits.aloneUntil) return undefined;
    return new FetchAhead(step, run, sink, (loop) => render({ ...scope, loop }), habits);
  };
}
