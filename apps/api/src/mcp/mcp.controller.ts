import { isInitializeRequest } from '@modelcontextprotocol/sdk/types.js';
import { All, BadRequestException, Controller, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { App } from '#services/domain/policy';
import { Catalog } from '#services/catalog/catalog';
import { takesFiles } from '#services/domain/droplet';
import { Config } from '#services/config/config';
import { ServiceError } from '#services/errors';
import { originOfRequest } from '../http/dashboard-url.js';
import { Route } from '../http/route-rules.js';
import { REQUEST_ID_HEADER } from '../http/request-id.js';
import type { McpSession } from './mcp-session.js';
import { McpSessions } from './mcp-sessions.js';
import type { Mode } from './mcp-tools.js';
import { checkAddresses, checkSize } from './request-checks.js';
import { isStateless, StatelessRequests } from './stateless/stateless-requests.js';

@ApiExcludeController()
@Controller('mcp')
export class McpController {
  constructor(
    private readonly config: Config,
    private readonly catalog: Catalog,
    private readonly sessions: McpSessions,
    private readonly stateless: StatelessRequests,
  ) {}

  @All()
  @Route('MCP over Streamable HTTP', {
    needs: 'droplets',
    hasLargeBody: true,
    chargesItself: true,
    takesOAuthToken: true,
  })
  async handle(@Res() reply: FastifyReply): Promise<void> {
    const { request } = reply;
    const { caller, headers, body } = request;
    if (caller.kind !== 'app') {
      throw new ServiceError('forbidden', "MCP takes an app's key, never the operator's or another person's.", {
        remedy: { action: 'add_app' },
      });
    }
    checkAddresses(headers, this.config);
    checkSize(headers, body, (name) => takesFiles(this.catalog.findTool(name)));

    const receiver = isStateless(request)
      ? await this.stateless.open(caller, modeOf(request))
      : await this.sessionOf(caller, request);
    reply.hijack().raw.setHeader(REQUEST_ID_HEADER, request.id);
    await receiver.handle(request.raw, reply.raw, body ?? null, {
      requestId: request.id,
      origin: originOfRequest(request),
    });
  }

  private sessionOf(app: App, request: FastifyRequest): Promise<McpSession> {
    const { headers, body } = request;
    const sessionId = headers['mcp-session-id'];
    if (typeof sessionId === 'string') return this.sessions.get(app, modeOf(request), sessionId);
    if (isInitializeRequest(body)) return this.sessions.open(app, modeOf(request), body.params.clientInfo.name);
    throw new BadRequestException('Send "initialize" first, and then its Mcp-Session-Id header with every request.');
  }
}

function modeOf({ query }: FastifyRequest): Mode {
  const { mode = 'full' } = query as { mode?: unknown };
  if (mode === 'full' || mode === 'compact') return mode;
  throw new ServiceError('invalid_input', 'mode must be "full" or "compact".');
}
