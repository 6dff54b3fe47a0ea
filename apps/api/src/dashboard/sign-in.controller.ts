import { Controller, Delete, HttpCode, Post, Req } from '@nestjs/common';
import { ApiCreatedResponse, ApiNoContentResponse, ApiProperty } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { SignIns } from '#services/accounts/sign-ins';
import { originOfRequest } from '../http/dashboard-url.js';
import { bearerOf, Route } from '../http/route-rules.js';

class SignInLinkDto {
  @ApiProperty({ description: 'Opens the dashboard once, as the caller. It does not hold their key.' }) url!: string;
  @ApiProperty() expiresAt!: Date;
}

export class SessionDto {
  @ApiProperty({ description: "Works as its person's key does, until it expires." }) token!: string;
  @ApiProperty() expiresAt!: Date;
}

export const SIGNING_IN = { needs: 'nothing', strangersPerMinute: 120, isForBrowsers: true } as const;

@Controller('v1')
export class SignInController {
  constructor(private readonly signIns: SignIns) {}

  @Post('sign-in-links')
  @Route('Make a one-time link to the dashboard', { needs: 'member' })
  @ApiCreatedResponse({ type: SignInLinkDto })
  async makeLink(@Req() request: FastifyRequest): Promise<SignInLinkDto> {
    const { token, expiresAt } = await this.signIns.makeLink(request.caller, bearerOf(request));
    // A fragment is sent to no server, so no proxy's log gets the token.
    return { url: `${originOfRequest(request)}/#/sign-in/${token}`, expiresAt };
  }

  @Post('sign-in-links/redeem')
  @Route("Open a session, with a link's token as the bearer", SIGNING_IN)
  @ApiCreatedResponse({ type: SessionDto })
  redeem(@Req() request: FastifyRequest): Promise<SessionDto> {
    return this.signIns.redeem(bearerOf(request));
  }

  @Post('session')
  @Route('Open a session, so that a browser need not keep the key', { needs: 'member' })
  @ApiCreatedResponse({ type: SessionDto })
  open(@Req() request: FastifyRequest): Promise<SessionDto> {
    return this.signIns.openWithKey(request.caller, bearerOf(request));
  }

  @Delete('session')
  @HttpCode(204)
  @Route('End the session that makes this request', { needs: 'member' })
  @ApiNoContentResponse()
  close(@Req() request: FastifyRequest): Promise<void> {
    return this.signIns.close(request.caller, bearerOf(request));
  }
}
