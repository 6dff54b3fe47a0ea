import { ApiError, Routes } from '../connection.js';
import type { KeptFile } from '../types/index.js';

const FILE_PATH = /^\/v1\/files\/[\w-]+$/;

/** Whether a row is a download whose bytes can be had. */
export function isKeptFile(row: unknown): row is KeptFile {
  const { url, name } = (row ?? {}) as Partial<KeptFile>;
  return typeof url === 'string' && FILE_PATH.test(url) && typeof name === 'string';
}

/** Whether a property of a tool's `inputSchema` takes a file. */
export function isFileProperty(property: unknown): boolean {
  const { properties } = (property ?? {}) as { properties?: { base64?: { contentEncoding?: string } } };
  return properties?.base64?.contentEncoding === 'base64';
}

/** The key goes to no other address, whatever a site has put in a row. */
function pathOf(url: string): string {
  if (FILE_PATH.test(url)) return url;
  throw new ApiError(404, 'not_found', `"${url}" is not the url of a file.`);
}

export class FileRoutes extends Routes {
  /** `url` is that of a download's result. */
  async read(url: string): Promise<ReadableStream<Uint8Array>> {
    return this.api.stream(pathOf(url));
  }

  /** The answer can be given as an upload's input. */
  add(name: string, bytes: Blob): Promise<KeptFile> {
    return this.api.post('/v1/files', bytes, { name, mediaType: bytes.type || undefined });
  }

  async remove(url: string): Promise<void> {
    return this.api.request('DELETE', pathOf(url));
  }
}
