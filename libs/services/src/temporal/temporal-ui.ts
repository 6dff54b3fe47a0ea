import type { Config } from '../config/config.js';
import { WORKFLOW_KINDS } from './job-contract.js';

type TemporalUi = Pick<Config, 'temporalUiUrl' | 'temporalNamespace'>;

export function workflowUrl(ui: TemporalUi, workflowId: string): string | undefined {
  return pageUrl(ui, `workflows/${encodeURIComponent(workflowId)}`);
}

/** The list of a tool's builds, heals, edits and tests. */
export function workflowsUrl(ui: TemporalUi, tool: string): string | undefined {
  const query = WORKFLOW_KINDS.map((kind) => `WorkflowId STARTS_WITH "${kind}/${tool}/"`).join(' OR ');
  return pageUrl(ui, `workflows?query=${encodeURIComponent(query)}`);
}

export function scheduleUrl(ui: TemporalUi, scheduleId: string): string | undefined {
  return pageUrl(ui, `schedules/${encodeURIComponent(scheduleId)}`);
}

function pageUrl({ temporalUiUrl, temporalNamespace }: TemporalUi, rest: string): string | undefined {
  return temporalUiUrl && `${temporalUiUrl}/namespaces/${encodeURIComponent(temporalNamespace)}/${rest}`;
}
