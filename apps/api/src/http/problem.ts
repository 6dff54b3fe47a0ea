import { STATUS_CODES } from 'node:http';
import {
  type ArgumentsHost,
  Catch,
  type ExceptionFilter,
  HttpException,
  PayloadTooLargeException,
} from '@nestjs/common';
import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { type ErrorCode, type Failure, failureOf, retryAfterOf, traceOf } from '#services/errors';
import { log } from '#services/logging/log';
import { remedyOf } from '#services/remedies';
import { challengeTo } from './challenge.js';
import { ReadingDto } from './correction.dto.js';
import { ERROR_CODES } from './error-codes.js';
import { logProblem } from './observe-requests.js';
import { REQUEST_ID_HEADER } from './request-id.js';
import { connectUrlOf, originOfRequest } from './dashboard-url.js';
import { nextRequest } from './next-step.js';
import { NEXT, RemedyDto } from './remedy.dto.js';

const CALL_ROUTE = '/v1/tools/:name/run';

export const PROBLEM_TYPE = 'application/problem+json';

/** RFC 9457. */
export class Problem {
  @ApiProperty({ description: "The status code's phrase." })
  title!: string;

  @ApiProperty()
  status!: number;

  @ApiProperty({ enum: Object.keys(ERROR_CODES), description: 'Stable, for programs.' })
  code!: ErrorCode;

  @ApiProperty({ description: 'The cause, for people.' })
  detail!: string;

  @ApiProperty(NEXT)
  next!: string;

  @ApiProperty({ description: 'What to do now, for programs.' })
  remedy!: RemedyDto;

  @ApiPropertyOptional({ description: 'The heal that deals with the failure.' })
  job?: string;

  @ApiPropertyOptional({ description: "The dashboard's page on which the caller gives or renews their own login." })
  connectUrl?: string;

  @ApiPropertyOptional({ type: [ReadingDto], description: 'With the code `ambiguous`: both readings of the value.' })
  readings?: ReadingDto[];

  @ApiPropertyOptional({ description: 'Seconds after which another try may succeed, as in the header Retry-After.' })
  retryAfter?: number;

  @ApiProperty({ description: "As in the header X-Request-Id. It leads to the run and to the server's log." })
  requestId!: string;
}

type Refusal = Failure & { status: number };

export function sendProblem(reply: FastifyReply, problem: Refusal): void {
  const { status } = problem;
  const requestId = reply.request.id;
  logProblem(reply, status, problem);
  if (status === 401) reply.header('www-authenticate', challengeTo(reply.request));
  const retryAfter = retryAfterOf(problem);
  if (retryAfter !== undefined) reply.header('retry-after', retryAfter);
  const remedy = remedyOf(problem, toolCalledBy(reply.request));
  const connectUrl = connectUrlOf(remedy, originOfRequest(reply.request));
  const title = STATUS_CODES[status] ?? 'Client Closed Request';
  reply
    .status(status)
    .header(REQUEST_ID_HEADER, requestId)
    .type(PROBLEM_TYPE)
    .send({ title, ...problem, next: nextRequest(remedy), remedy, connectUrl, retryAfter, requestId });
}

function toolCalledBy({ routeOptions, params }: FastifyRequest): string | undefined {
  return routeOptions.url === CALL_ROUTE ? (params as { name: string }).name : undefined;
}

/** A body that is too large for this request, though its route takes larger ones. */
export class PastUsualLimit extends PayloadTooLargeException {
  readonly statusCode = 413;

  constructor(readonly limit: number) {
    super();
  }
}

@Catch()
export class ProblemFilter implements ExceptionFilter {
  catch(error: unknown, host: ArgumentsHost): void {
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    if (error instanceof HttpException && error.getStatus() < 500) return sendProblem(reply, httpProblem(error, reply));

    const failure = failureOf(error);
    if (failure.code === 'internal_error') log.error({ requestId: reply.request.id }, traceOf(error));
    sendProblem(reply, { status: ERROR_CODES[failure.code].status, ...failure });
  }
}

/** What was refused before any handler ran. */
function httpProblem(error: HttpException, { request }: FastifyReply): Refusal {
  const status = error.getStatus();
  if (status === 404) {
    const route = `${request.method} ${request.url.split('?')[0]}`;
    return { status, code: 'not_found', detail: `There is no route ${route}.`, remedy: { action: 'change_request' } };
  }
  if (status === 413) {
    const detail = `The body is larger than the ${error instanceof PastUsualLimit ? error.limit : request.routeOptions.bodyLimit} bytes that this route takes.`;
    return { status, code: 'limit_exceeded', detail };
  }
  return { status, code: 'invalid_input', detail: error.message };
}
