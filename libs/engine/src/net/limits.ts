import { ToolError } from '#recipes';

export interface Limits {
  /** Pages of one step. */
  pages: number;
  rows: number;
  /** After decompression. */
  responseBytes: number;
  runBytes: number;
  /** Of a download or an upload. */
  fileBytes: number;
  /** In place of `callMs`, for a tool that moves a file. */
  fileMs: number;
  /** Of one request. */
  redirects: number;
  /** A whole call, its canary and fallback included. */
  callMs: number;
  /** How many may wait for one site, or for the browser. */
  queueLength: number;
  /** How long one of them waits. */
  queueMs: number;
  /** The shortest pause before a spoiled page is read again. */
  rereadMs: number;
}

export const CONNECT_TIMEOUT_MS = 10_000;

export const DEFAULT_LIMITS: Limits = {
  pages: 500,
  rows: 50_000,
  responseBytes: 20_000_000,
  runBytes: 200_000_000,
  fileBytes: 500_000_000,
  fileMs: 600_000,
  redirects: 10,
  callMs: 60_000,
  queueLength: 500,
  queueMs: 40_000,
  rereadMs: 250,
};

export function tooLarge(what: string, maxBytes: number): ToolError {
  const size = maxBytes >= 1e6 ? `${maxBytes / 1e6} MB` : `${maxBytes} bytes`;
  return new ToolError('limit_exceeded', `${what} is larger than the limit of ${size}`);
}
