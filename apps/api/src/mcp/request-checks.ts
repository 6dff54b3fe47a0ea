import type { IncomingHttpHeaders } from 'node:http';
import { isIP } from 'node:net';
import { isObject } from '#recipes';
import type { Config } from '#services/config/config';
import { ServiceError } from '#services/errors';
import { BODY_LIMIT_BYTES } from '../http/route-rules.js';

const LOOPBACK_NAME = /^(localhost|127(\.\d{1,3}){3}|\[::1\]|::1)$/;

/** Keeps web pages out, also one whose DNS name has been pointed at this machine. */
export function checkAddresses(
  { host = '', origin }: IncomingHttpHeaders,
  config: Pick<Config, 'host' | 'mcpHosts'>,
): void {
  const isOurs = (name: string): boolean => LOOPBACK_NAME.test(name) || config.mcpHosts.includes(name);
  // Only browsers send an origin. Comparing it with the Host header would let a rebound name through.
  if (origin !== undefined && !isOurs(hostnameOf(origin))) {
    throw new ServiceError('forbidden', 'Pages of other origins may not use MCP.');
  }
  // An API that serves a network has names that it cannot know unless it is told.
  if (!LOOPBACK_NAME.test(config.host) && config.mcpHosts.length === 0) return;
  const name = hostnameOf(`http://${host}`);
  if (isOurs(name) || isIP(name.replace(/^\[|\]$/g, ''))) return;
  throw new ServiceError('forbidden', 'MCP is not served under this Host. TOOLDROP_MCP_HOSTS can name it.');
}

/** Only a build or an upload may be large, as over REST. */
export function checkSize(
  { 'content-length': length }: IncomingHttpHeaders,
  body: unknown,
  takesFiles: (tool: string) => boolean,
): void {
  if (Number(length ?? JSON.stringify(body ?? null).length) <= BODY_LIMIT_BYTES) return;
  const call = isObject(body) && isObject(body.params) ? body.params : {};
  const name = call.name === 'run_tool' && isObject(call.arguments) ? call.arguments.name : call.name;
  if (name !== 'build_tool' && name !== 'resume_build' && !(typeof name === 'string' && takesFiles(name)))
    throw new ServiceError('invalid_input', 'Only build_tool, resume_build and uploads take more than 1 MiB.');
}

function hostnameOf(url: string): string {
  return /^https?:/.test(url) && URL.canParse(url) ? new URL(url).hostname : '';
}
