import { isUtf8 } from 'node:buffer';
import { buffer } from 'node:stream/consumers';
import { McpError, type ReadResourceResult, type ResourceLink } from '@modelcontextprotocol/sdk/types.js';
import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import { isObject, type Json } from '#recipes';
import { Gate } from '#services/access/gate';
import type { App } from '#services/domain/policy';
import { failureOf } from '#services/errors';
import { Files } from '#services/files/files';

const SCHEME = 'tooldrop://';
/** MCP has no streams: a read is one message, which both sides hold whole. */
const PART_BYTES = 16 * 1024 * 1024;
const MAX_LINKS = 100;
const RESOURCE_NOT_FOUND = -32002;
const FILE_PATH = /^\/v1\/files\/[\da-f-]{36}$/;

export const FILE_TEMPLATE = {
  name: 'file',
  uriTemplate: `${SCHEME}/v1/files/{id}{?part}`,
  description: `A downloaded file. One of more than ${PART_BYTES} bytes is read in parts of that size, from part=1.`,
};

/** A link for each file among a result's rows. */
export function linksIn(result: Json): ResourceLink[] {
  return [result]
    .flat()
    .slice(0, MAX_LINKS)
    .flatMap((row): ResourceLink | [] => {
      if (!isObject(row) || typeof row.url !== 'string' || !FILE_PATH.test(row.url)) return [];
      const { url, name, mediaType, size } = row as { url: string; name?: string; mediaType?: string; size?: number };
      const parts = Math.ceil((size ?? 0) / PART_BYTES);
      const description = parts > 1 ? `Read it in ${parts} parts, by adding ?part=1 and so on.` : undefined;
      return { type: 'resource_link', uri: SCHEME + url, name: name ?? 'file', mimeType: mediaType, size, description };
    });
}

/** Gives an app the files of its own calls. */
@Injectable()
export class FileResources {
  private readonly inTurn = pLimit(2);

  constructor(
    private readonly files: Files,
    private readonly gate: Gate,
  ) {}

  async read(app: App, uri: string): Promise<ReadResourceResult> {
    const [, url = '', part] = /^tooldrop:\/\/([^?]*)(?:\?part=([1-9]\d*))?$/.exec(uri) ?? [];
    try {
      this.gate.charge(app);
      const file = await this.files.open(app, url);
      const parts = Math.max(1, Math.ceil(file.size / PART_BYTES));
      if (part === undefined ? parts > 1 : Number(part) > parts)
        throw new McpError(-32602, `The file has ${parts} parts. Read ${SCHEME}${url}?part=1 to ?part=${parts}.`);
      const from = (Number(part ?? 1) - 1) * PART_BYTES;
      const bytes = await this.inTurn(() => buffer(file.read(from, from + PART_BYTES)));
      const isText = parts === 1 && /^text\/|json$/.test(file.mediaType) && isUtf8(bytes);
      const content = isText ? { text: bytes.toString() } : { blob: bytes.toString('base64') };
      return { contents: [{ uri, mimeType: file.mediaType, ...content }] };
    } catch (error) {
      if (error instanceof McpError) throw error;
      const { code, detail } = failureOf(error);
      throw new McpError(code === 'not_found' ? RESOURCE_NOT_FOUND : -32603, detail);
    }
  }
}
