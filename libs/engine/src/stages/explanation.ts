import { pageOf } from '../capture/pages.js';
import type { Moment } from '../capture/types.js';
import { bodyOf } from '../page/dom.js';
import { findSpots } from '../solve/html/spots.js';
import type { Task } from '../spec/task.js';
import { isBlank, unique } from '../values/text.js';
import type { BuildRequest, Rejection } from '../spec/types.js';

function nextSteps({ recording, traffic }: BuildRequest): string {
  return recording || traffic
    ? 'Check that the sample is what the page shows for these inputs, and that the recording or file enters each input.'
    : 'A recording of the task, a HAR file or a start address nearer to the rows would help, as would a login if the page needs one.';
}

export function explainRejections(request: BuildRequest, rejections: Rejection[]): string {
  const tried = unique(rejections.map(({ strategy, reason }) => `${strategy}: ${reason.replace(/\.$/, '')}.`));
  return ['No recipe passed.', ...tried, nextSteps(request)].join(' ');
}

export function explainMissingSample(request: BuildRequest, task: Task, moments: Moment[]): string {
  const pages = unique(moments, ({ html }) => html).map(pageOf);
  const unseen = task.sample.flatMap((row) =>
    task.fields
      .filter(
        (field) =>
          !isBlank(row[field]) && pages.every((page) => findSpots(bodyOf(page), row[field]!, page).length === 0),
      )
      .map((field) => `${field} ${JSON.stringify(row[field]).slice(0, 80)}`),
  );
  const where = unique(moments.map(({ url }) => url.split('?')[0]))
    .slice(-5)
    .join(', ');
  const why =
    unseen.length > 0
      ? `They do not show ${unseen.slice(0, 4).join(', ')}.`
      : 'They have its values, but not together in rows.';
  return `The sample is in none of the pages or responses that were seen (${where}). ${why} ${nextSteps(request)}`;
}
