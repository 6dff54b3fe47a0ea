import type { Capture } from '../capture/types.js';
import type { Session } from '../net/types.js';
import { inRenewedSession } from '../session/with-session.js';
import { accessFor } from '../spec/access.js';
import type { BuildContext, BuildRequest } from '../spec/types.js';
import { captureFile } from './capture.js';
import { checkDownloadRequest, nameIn } from './check-request.js';

export { compileDownload } from './compile.js';
export type { DownloadCapture, DownloadDraft } from './types.js';
export { validateDownload } from './validate.js';

export function captureDownload(request: BuildRequest, context: BuildContext): Promise<Capture> {
  const task = checkDownloadRequest(request);
  return inRenewedSession(context, (session: Session | undefined) => {
    const access = { ...accessFor(task, context), session, takesFiles: true };
    return captureFile(request, { task, name: nameIn(request), context, access });
  });
}
