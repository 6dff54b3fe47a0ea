import type { Step } from '#client';

function targetOf(target: (string | string[])[] | undefined): string {
  return [target?.[0] ?? []].flat().join(' ');
}

/** A step in a few words, and its most telling detail. */
export function describeStep(step: Step): [action: string, detail?: string] {
  switch (step.op) {
    case 'http': {
      const hasBody = (step.json ?? step.form ?? step.multipart ?? step.write?.form) !== undefined;
      const action = step.download
        ? 'Download the file'
        : step.write
          ? 'Send the change'
          : step.paginate
            ? 'Ask the site, page by page'
            : 'Ask the site';
      return [action, `${step.method ?? (hasBody ? 'POST' : 'GET')} ${step.url}`];
    }
    case 'link':
      return ['Find the link', step.css];
    case 'map':
      return ['Read rows from JSON', step.path];
    case 'select':
      return step.rows ? ['Read rows from the page', step.rows] : ['Read the page’s record'];
    case 'expect':
      if (step.what) return ['Check the page for', step.what];
      return [step.complete ? 'Check that no further page was missed' : 'Check that it is the right page'];
    case 'lookup':
      return ['Look up the site’s value for', step.input];
    case 'each':
      return ['Visit each row’s own page'];
    case 'goto':
      return ['Open', step.url];
    case 'press':
      return ['Press', step.key];
    case 'read':
      return step.response ? ['Take the response', step.response] : ['Take what the browser shows'];
    default: {
      const actions = { click: 'Click', fill: 'Fill in', choose: 'Choose in', scroll: 'Scroll', wait: 'Wait' };
      return [actions[step.op], targetOf(step.target)];
    }
  }
}
