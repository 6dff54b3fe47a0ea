import { asyncLocalStorage } from '@temporalio/activity';
import { type Logger, type LogLevel, type LogMetadata, makeTelemetryFilterString, Runtime } from '@temporalio/worker';
import type { Level } from 'pino';
import { messageOf } from '#recipes';
import { WORKFLOW_KINDS } from '#services/temporal/job-contract';
import { addToEveryLine, log } from '#services/logging/log';

/** Temporal warns of every failed activity and workflow. That is no fault of the worker, and the job reports it. */
const LEVELS: Record<LogLevel, Level> = {
  TRACE: 'trace',
  DEBUG: 'trace',
  INFO: 'debug',
  WARN: 'debug',
  ERROR: 'error',
};

const JOB_WORKFLOW = new RegExp(`^(?:${WORKFLOW_KINDS.join('|')})/([^/]+)/([^/]+)$`);
const WATCH_WORKFLOW = /^watch\/([^/]+)\/([\da-f-]{36})/;

/** Sends Temporal's lines to the process's log, and marks each line that an activity writes with its ids. */
export function installTemporalRuntime(): void {
  addToEveryLine(() => {
    const info = asyncLocalStorage.getStore()?.info;
    if (!info) return {};
    return { ...idsOf(info.workflowExecution?.workflowId), activity: info.activityType, attempt: info.attempt };
  });
  const filter = makeTelemetryFilterString({ core: 'ERROR', other: 'ERROR' });
  Runtime.install({ shutdownSignals: [], logger, telemetryOptions: { logging: { filter, forward: {} } } });
}

function idsOf(workflowId = ''): object {
  const [, tool, job] = JOB_WORKFLOW.exec(workflowId) ?? [];
  const [, watched, watch] = WATCH_WORKFLOW.exec(workflowId) ?? [];
  return { workflowId: workflowId || undefined, job, watch, tool: tool ?? watched };
}

/** The rest of the metadata is left out: it holds task tokens, and errors whole. */
function write(level: LogLevel, message: string, meta: LogMetadata = {}): void {
  if (!log.isLevelEnabled(LEVELS[level])) return;
  const { workflowId, taskQueue, error } = meta as { workflowId?: string; taskQueue?: string; error?: unknown };
  const cause = error === undefined ? undefined : messageOf(error);
  log[LEVELS[level]]({ context: 'Temporal', ...(workflowId && idsOf(workflowId)), taskQueue, cause }, message);
}

const logger: Logger = {
  log: write,
  trace: (message, meta) => write('TRACE', message, meta),
  debug: (message, meta) => write('DEBUG', message, meta),
  info: (message, meta) => write('INFO', message, meta),
  warn: (message, meta) => write('WARN', message, meta),
  error: (message, meta) => write('ERROR', message, meta),
};
