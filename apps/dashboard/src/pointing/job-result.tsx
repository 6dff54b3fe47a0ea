import type { ReactNode } from 'react';
import type { Job, Report } from '#client';
import { useRead } from '../api/queries.js';
import { api } from '../api/session.js';
import { useVersion } from '../api/shared.js';
import { Panel } from '../ui/page.js';
import { RowsTable } from '../ui/rows-table.js';
import { Hint, When } from '../ui/text.js';
import { inputInWords } from './changed-rows.js';
import { CorrectableRows, isCorrectable } from './correctable-rows.js';
import { NoPicture } from './picture-view.js';
import { usePicture } from './use-picture.js';

const TITLE = 'First rows';

/** What a job's version gives for its example, beside the page. It can be corrected for as long as that version is in use. */
export function JobResult({ job, report }: { job: Job; report: Report }): ReactNode {
  const hasVersion = job.version !== undefined;
  const query = usePicture(hasVersion ? ['result', job.id] : undefined, (pictures) => pictures.ofJob(job.id));
  const tool = useRead(hasVersion ? ['tool of job', job.id] : undefined, () => api.tools.get(job.tool!), false).data;
  const picture = query.data ?? undefined;
  const version = useVersion(job.tool!, job.version).data;
  const input = picture?.result?.input ?? (version && (version.tool.examples?.[0] ?? {}));
  const rows = picture?.result?.rows ?? report.rows;
  const isInUse = tool !== undefined && tool.version === job.version;

  const asked = inputInWords(input ?? {});
  const lead = picture && (
    <>
      {asked ? `${asked}, read` : 'Read'} <When time={picture.takenAt} />
    </>
  );
  if (isInUse && isCorrectable(tool) && input && !query.isPending) {
    return (
      <Panel title={TITLE} lead={lead}>
        <CorrectableRows
          key={picture?.takenAt}
          label={TITLE}
          tool={tool}
          input={input}
          rows={rows}
          firstPicture={picture}
          isExample
        />
      </Panel>
    );
  }
  return (
    <Panel title={TITLE}>
      {tool && !isInUse && <Hint>Version {tool.version} is in use now.</Hint>}
      <div className={query.isFetching ? 'beside' : undefined}>
        <div>
          <RowsTable label={TITLE} rows={rows} />
        </div>
        {query.isFetching && <NoPicture query={query} />}
      </div>
    </Panel>
  );
}
