import { Injectable } from '@nestjs/common';
import { fileIn } from '#engine/spec/file-inputs';
import { fileInputsOf, isObject, type JsonObject } from '#recipes';
import { type Caller, isOwnLogin, ownerOf } from '../domain/policy.js';
import type { DropletTool } from '../domain/droplet.js';
import { Config } from '../config/config.js';
import { ServiceError } from '../errors.js';
import { Files, type KeptFile } from './files.js';

/** A call's input with each file's name, type, size and digest in the place of its bytes. */
export interface Admitted {
  input: unknown;
  /** By input, where the bytes are. */
  files?: Record<string, string>;
}

/** Takes the files out of a write's input, so that no approval, log or notice ever holds their bytes. */
@Injectable()
export class Uploads {
  constructor(
    private readonly files: Files,
    private readonly config: Config,
  ) {}

  /** Bytes that came with the call are kept only if `use` makes a new approval of it. */
  async admit<T extends { isNew: boolean }>(
    caller: Caller,
    tool: DropletTool,
    { input, login = tool.login }: { input?: unknown; login?: string },
    use: (admitted: Admitted) => Promise<T>,
  ): Promise<T> {
    const names = tool.definition && isObject(input) ? fileInputsOf(tool).filter((name) => name in input) : [];
    if (names.length === 0) return use({ input });
    const described = { ...(input as JsonObject) };
    const files: Record<string, string> = {};
    let unused: string[] = [];
    try {
      for (const name of names) {
        const given = described[name];
        let file: KeptFile;
        if (isObject(given) && given.url !== undefined) file = await this.kept(caller, name, given);
        else {
          const { bytes, ...head } = fileIn(given, `input.${name}`);
          file = await this.files.keep({ ...ownerOf(caller), isPrivate: isOwnLogin(caller, login) }, head, [bytes]);
          unused.push(file.url);
        }
        described[name] = { name: file.name, mediaType: file.mediaType, size: file.size, sha256: file.sha256 };
        files[name] = file.url;
        await this.files.keepAtLeast(file.url, this.config.approvalSeconds + this.config.limits.fileMs / 1000);
      }
      const outcome = await use({ input: described, files });
      if (outcome.isNew) unused = [];
      return outcome;
    } finally {
      await this.files.drop(unused);
    }
  }

  /** It may be sent under another name or type than it came with. */
  private async kept(caller: Caller, input: string, { url, base64, name, mediaType }: JsonObject): Promise<KeptFile> {
    if (typeof url !== 'string' || base64 !== undefined)
      throw new ServiceError('invalid_input', `input.${input} needs either base64 or the url of a file.`);
    const file = await this.files.open(caller, url);
    const head = fileIn(
      { name: name ?? file.name, mediaType: mediaType ?? file.mediaType, base64: '' },
      `input.${input}`,
    );
    return { ...file, name: head.name, mediaType: head.mediaType };
  }
}
