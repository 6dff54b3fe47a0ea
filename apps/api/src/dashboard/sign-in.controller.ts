import { Controller, Delete, HttpCode, Post, Req } from '@nestjs/common';
import { ApiCreatedResponse, ApiNoContentResponse, ApiProperty } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { SignIns } from '#services/access/sign-ins';
import { bearerOf, Route } from '../http/route-rules.js';

class SignInLinkDto {
  @ApiProperty({ description: "Opens the dashboard once. It does not hold the operator's key." }) url!: string;
  @ApiProperty() expiresAt!: Date;
}

class SessionDto {
  @ApiProperty({ description: "Works as the operator's key does, until it expires." }) token!: string;
  @ApiProperty() expiresAt!: Date;
}

@Controller('v1')
export class SignInController {
  constructor(private readonly signIns: SignIns) {}

  @Post('sign-in-links')
  @Route('Make a one-time link to the dashboard', { needs: 'operator' })
  @ApiCreatedResponse({ type: SignInLinkDto })
  async makeLink(@Req() { protocol, host, headers }: FastifyRequest): Promise<SignInLinkDto> {
    const { token, expiresAt } = await this.signIns.makeLink();
    // Behind a proxy that ends TLS. The header needs no trust: only its sender gets the link.
    const scheme = headers['x-forwarded-proto'] === 'https' ? 'https' : protocol;
    // A fragment is sent to no server, so no proxy's log gets the token.
    return { url: `${scheme}://${host}/#/sign-in/${token}`, expiresAt };
  }

  @Post('sign-in-links/redeem')
  @Route("Open a session, with a link's token as the bearer", { needs: 'nothing' })
  @ApiCreatedResponse({ type: SessionDto })
  redeem(@Req() request: FastifyRequest): Promise<SessionDto> {
    return this.signIns.redeem(bearerOf(request));
  }

  @Post('session')
  @Route('Open a session, so that a browser need not keep the key', { needs: 'operator' })
  @ApiCreatedResponse({ type: SessionDto })
  open(@Req() request: FastifyRequest): Promise<SessionDto> {
    return this.signIns.openWithKey(bearerOf(request));
  }

  @Delete('session')
  @HttpCode(204)
  @Route('End the session that makes this request', { needs: 'operator' })
  @ApiNoContentResponse()
  close(@Req() request: FastifyRequest): Promise<void> {
    return this.signIns.close(bearerOf(request));
  }
}
