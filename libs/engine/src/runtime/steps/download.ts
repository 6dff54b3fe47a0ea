import type { Download, HttpStep } from '#recipes';
import { download } from '../files/download.js';
import { compileRequest } from './http-request.js';
import { refersTo } from './references.js';
import type { TaskStep } from './types.js';

export function compileDownload(step: HttpStep, example: Download): TaskStep {
  const renderRequest = compileRequest(step);
  const asksForInput = refersTo(step, 'input', 'vars');
  return {
    kind: 'task',
    async run(frame) {
      const request = await renderRequest(frame.scope);
      // Some sites give a file only to those who come from their own pages.
      const from = frame.page?.url;
      if (from && new URL(from).origin === request.url.origin) request.headers.referer ??= from;
      await download(request, example, frame, { asksForInput });
    },
  };
}
