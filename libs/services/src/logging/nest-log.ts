import type { LoggerService } from '@nestjs/common';
import type { Level } from 'pino';
import { traceOf } from '../errors.js';
import { log } from './log.js';

/** They tell of every module and route at each start. */
const FRAMEWORK = new Set(['NestFactory', 'InstanceLoader', 'RoutesResolver', 'RouterExplorer', 'NestApplication']);

function writerAt(level: Level): (message: unknown, ...more: unknown[]) => void {
  return (message, ...more) => {
    // Nest passes the logger's name last. What lies between may be a failed query with its parameters.
    const last = more.at(-1);
    const context = typeof last === 'string' ? last : undefined;
    log[level === 'info' && FRAMEWORK.has(context ?? '') ? 'trace' : level]({ context }, traceOf(message));
  };
}

/** Sends what any of Nest's `Logger`s is told to the process's log. */
export const nestLog: LoggerService = {
  fatal: writerAt('fatal'),
  error: writerAt('error'),
  warn: writerAt('warn'),
  log: writerAt('info'),
  debug: writerAt('debug'),
  verbose: writerAt('trace'),
};
