import { Body, Controller, Get, Post, Req, Res } from '@nestjs/common';
import {
  ApiCreatedResponse,
  ApiExcludeEndpoint,
  ApiOkResponse,
  ApiProperty,
  ApiPropertyOptional,
} from '@nestjs/swagger';
import { IsString } from 'class-validator';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Config } from '#services/config/config';
import { CALLBACK_PATH, IdentityProvider } from '#services/oidc/identity-provider';
import { ProviderSignIns } from '#services/oidc/provider-sign-ins';
import { originOfRequest } from '../http/dashboard-url.js';
import { Route } from '../http/route-rules.js';
import { SessionDto, SIGNING_IN } from './sign-in.controller.js';

class ProviderDto {
  @ApiPropertyOptional({ description: 'Absent unless there is a provider.' }) host?: string;
}

class ProviderSignInDto {
  @ApiProperty({ description: 'Where the browser goes.' }) url!: string;
  @ApiProperty({ description: 'The browser keeps it until it is back.' }) secret!: string;
}

class ProviderAnswerDto {
  @ApiProperty({ description: 'What the browser came back with, after `/#/oidc/`.' })
  @IsString()
  answer!: string;

  @ApiProperty()
  @IsString()
  secret!: string;
}

@Controller()
export class ProviderController {
  constructor(
    private readonly config: Config,
    private readonly provider: IdentityProvider,
    private readonly signIns: ProviderSignIns,
  ) {}

  @Get('v1/oidc')
  @Route('Tell whether people sign in through a provider', { needs: 'nothing' })
  @ApiOkResponse({ type: ProviderDto })
  get(): ProviderDto {
    return { host: this.config.oidc?.issuer.host };
  }

  @Post('v1/oidc/sign-ins')
  @Route('Begin a sign-in through the provider', SIGNING_IN)
  @ApiCreatedResponse({ type: ProviderSignInDto })
  begin(@Req() request: FastifyRequest): Promise<ProviderSignInDto> {
    return this.provider.begin(originOfRequest(request));
  }

  @Get(CALLBACK_PATH)
  @Route("Hand the provider's answer to the dashboard", { needs: 'nothing' })
  @ApiExcludeEndpoint()
  callBack(@Req() { url }: FastifyRequest, @Res() reply: FastifyReply): void {
    const answer = Buffer.from(url.slice(url.indexOf('?') + 1)).toString('base64url');
    void reply.header('cache-control', 'no-store').redirect(`/#/oidc/${answer}`, 302);
  }

  @Post('v1/oidc/sessions')
  @Route("Open a session with the provider's answer", SIGNING_IN)
  @ApiCreatedResponse({ type: SessionDto })
  async finish(@Req() request: FastifyRequest, @Body() { answer, secret }: ProviderAnswerDto): Promise<SessionDto> {
    const query = Buffer.from(answer, 'base64url').toString();
    return this.signIns.open(await this.provider.finish(originOfRequest(request), query, secret));
  }
}
