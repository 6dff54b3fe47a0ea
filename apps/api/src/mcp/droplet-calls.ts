import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { Injectable } from '@nestjs/common';
import { isObject } from '#recipes';
import type { App } from '#services/domain/policy';
import type { Approval } from '#services/approvals/approval';
import { CallsService } from '#services/calls/calls.service';
import { type DropletTool, isOfModule, type ToolAnswer } from '#services/domain/droplet';
import { Config } from '#services/config/config';
import { ServiceError } from '#services/errors';
import type { CallContext } from './built-ins/built-in.js';
import type { CallArguments } from './call-arguments.js';
import { answerSchema } from './describe-tool.js';
import { linksIn } from './file-resources.js';
import { Pages } from './pages.js';
import { failed, plain } from './results.js';

const MAX_PREVIEW_LENGTH = 4000;

/** Calls droplets' tools, and puts their answers in MCP's shapes. */
@Injectable()
export class DropletCalls {
  constructor(
    private readonly config: Config,
    private readonly calls: CallsService,
    private readonly pages: Pages,
  ) {}

  async call(tool: DropletTool, given: CallArguments, context: CallContext): Promise<CallToolResult> {
    const { app, signal, report, requestId } = context;
    const idempotencyKey = given.idempotencyKey ?? context.idempotencyKey ?? undefined;
    if (idempotencyKey !== undefined && typeof idempotencyKey !== 'string') {
      throw new ServiceError('invalid_input', '_meta.idempotencyKey must be a string.');
    }
    const { input, limit, fields, login, maxAge } = given;
    const answer = await this.calls.call(app, {
      tool: tool.name,
      input,
      limit,
      fields,
      login,
      maxAge,
      idempotencyKey,
      healWaitMs: this.config.mcpWaitMs,
      onWaiting: (job) => report(`The tool could not read its site. Waiting for its repair, job ${job}.`),
      onProgress: report,
      signal,
      via: 'mcp',
      requestId,
    });
    if ('approval' in answer) return held(answer.approval);
    const presented = this.present(app, tool.droplet, answer, tool);
    const hasFiles = (tool.parts ?? [tool]).some(({ movesFiles }) => movesFiles);
    return hasFiles ? { ...presented, content: [...presented.content, ...linksIn(answer.result)] } : presented;
  }

  /** Without a tool, the answer is an action's. */
  present(app: App, droplet: string, { result, meta }: ToolAnswer, tool?: DropletTool): CallToolResult {
    const isCompiled = tool !== undefined && !isOfModule(tool);
    const structuredContent = isCompiled ? { result, meta } : isObject(result) ? result : { result };
    const text = meta.isText ? (result as string) : JSON.stringify(structuredContent);
    if (text.length <= this.pages.size) return meta.isText ? plain(text) : { structuredContent, ...plain(text) };

    const large = { app, droplet, size: text.length, meta: isCompiled ? meta : undefined };
    if (Array.isArray(result)) return this.pages.first({ ...large, content: result });
    const page = this.pages.first({ ...large, content: text });
    // A client refuses an answer that does not fit the announced schema, and no part of a record would.
    return tool && answerSchema(tool) ? { ...page, structuredContent } : page;
  }
}

function held({ id, status, advice, preview }: Approval): CallToolResult {
  const lines = [
    `This call needs the user's approval. The approval's id is ${id}, and its status is ${status}.`,
    advice,
  ];
  if (status === 'pending') lines.push('Tell the user that it waits for them in toolDrop.');
  lines.push(`For its outcome, call get_job with {"id": "${id}", "wait": 45}.`);
  const shown = JSON.stringify(preview ?? null);
  lines.push(
    `Preview: ${shown.length > MAX_PREVIEW_LENGTH ? `${shown.slice(0, MAX_PREVIEW_LENGTH)}… (cut short)` : shown}`,
  );
  return failed(lines.join('\n'));
}
