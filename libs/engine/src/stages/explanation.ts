import type { ToolError } from '#recipes';
import { isAnswered, pageOf } from '../capture/pages.js';
import type { Capture, Moment } from '../capture/types.js';
import { describeMissing, missingValues } from '../solve/missing-values.js';
import { SampleNotFound } from '../spec/sample-not-found.js';
import { showsWholeSample } from '../solve/view.js';
import { FIRST_PAGE_SENTENCE } from '../spec/first-page-only.js';
import { readsRows, type Task, taskOf } from '../spec/task.js';
import type { BuildRequest, MissingValue, Rejection, Verdict } from '../spec/types.js';
import { unique } from '../values/text.js';

const UNREPEATED =
  'The sample was found, but did not come again in a fresh session. If its address holds only for one visit, start at a page that leads to it; if it needs a login, add one.';

function nextSteps({ recording, traffic }: BuildRequest): string {
  return recording || traffic
    ? 'Check that the sample is what the page shows for these inputs, and that the recording or file enters each input.'
    : 'A recording of the task, a HAR file or a start address nearer to the rows would help, as would a login if the page needs one.';
}

export function explainRejections(request: BuildRequest, rejections: Rejection[]): string {
  const tried = unique(rejections.map(({ strategy, reason }) => `${strategy}: ${reason.replace(/\.$/, '')}.`));
  const isUnrepeated = rejections.length > 0 && rejections.every((each) => each.isUnrepeated);
  const next = rejections.some(({ isUnpaged }) => isUnpaged)
    ? `If the list's first page is enough, end the task with "${FIRST_PAGE_SENTENCE}" Otherwise start at an address that has all rows.`
    : isUnrepeated
      ? UNREPEATED
      : nextSteps(request);
  return ['No recipe passed.', ...tried, next].join(' ');
}

/** A moment of a file's own requests has no page that a browser drew. */
function missingIn(moments: Moment[], task: Task): MissingValue[] {
  const sources = moments.flatMap((moment) => [
    ...moment.exchanges.filter((each) => isAnswered(each) && (each.kind === 'data' || moment.html === '')),
    ...(moment.html === '' ? [] : [moment]),
  ]);
  return missingValues(task, sources.map(pageOf));
}

export function sampleNotFound(request: BuildRequest, task: Task, moments: Moment[]): ToolError {
  const missing = missingIn(moments, task);
  const where = unique(moments.map(({ url }) => url.split('?')[0]))
    .slice(-5)
    .join(', ');
  const isMendable = missing.length > 0 && missing.every(({ nearest }) => nearest !== undefined);
  const why = describeMissing(missing);
  const detail = `The sample is in none of the pages or responses that were seen (${where}). ${why} ${nextSteps(request)}`;
  return new SampleNotFound(isMendable ? why : detail, request.sample === undefined ? [] : missing);
}

/**
 * A verdict against every recipe, with the slips in the sample that may be its cause. A value without a nearest is not
 * named, since it may be on a further page, which the capture lacks.
 */
export function withMissingValues(verdict: Verdict, request: BuildRequest, { moments }: Capture): Verdict {
  if (verdict.passed || request.sample === undefined || !readsRows(request)) return verdict;
  const task = taskOf(request);
  const all = showsWholeSample(moments, task) ? [] : missingIn(moments, task);
  const missing = all.filter(({ nearest }) => nearest !== undefined);
  if (missing.length === 0) return verdict;
  return { ...verdict, explanation: `${describeMissing(missing)} No recipe gives the sample as it is.`, missing };
}
