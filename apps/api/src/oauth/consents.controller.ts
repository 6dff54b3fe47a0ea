import { Body, Controller, Get, HttpCode, Param, Post } from '@nestjs/common';
import { ApiOkResponse, ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { type Caller, type Grant, GRANTS } from '#services/domain/policy';
import { isDocumentAddress } from '#services/oauth/client-documents';
import { Consents } from '#services/oauth/consents';
import { recipientOf } from '#services/oauth/oauth-client';
import { rightsOf } from '../access/access.dto.js';
import { ClientDecisionDto } from '../access/client-requests.dto.js';
import { CurrentCaller, Route } from '../http/route-rules.js';

class OAuthRequestDto {
  @ApiProperty() id!: string;
  @ApiProperty({ description: "The app's own word." }) name!: string;
  @ApiPropertyOptional({ description: 'The host of its metadata document, if it has one.' }) publisher?: string;
  @ApiProperty({ enum: GRANTS, isArray: true, description: 'What it asked for.' }) grants!: Grant[];
  @ApiProperty({ description: 'Who gets the access: a host, or the scheme of a program.' }) recipient!: string;
  @ApiProperty({ description: "Whether that is a program on the person's own computer." }) isLocal!: boolean;
  @ApiProperty() expiresAt!: Date;
}

class OAuthAnswerDto {
  @ApiProperty({ description: "Where the browser goes next. It holds the app's code." }) redirectUrl!: string;
}

@Controller('v1/oauth-requests')
export class ConsentsController {
  constructor(private readonly consents: Consents) {}

  @Get(':id')
  @Route('Read what an app asks for by OAuth', { needs: 'member' })
  @ApiOkResponse({ type: OAuthRequestDto })
  async get(@Param('id') id: string): Promise<OAuthRequestDto> {
    const { name, oauthClientId, grants, redirectUri, expiresAt } = await this.consents.get(id);
    const publisher = isDocumentAddress(oauthClientId) ? new URL(oauthClientId).host : undefined;
    return { id, name, publisher, grants, ...recipientOf(redirectUri), expiresAt };
  }

  @Post(':id')
  @HttpCode(200)
  @Route('Approve an app that asks by OAuth as your own, or deny it', { needs: 'member' })
  @ApiOkResponse({ type: OAuthAnswerDto })
  async decide(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() body: ClientDecisionDto,
  ): Promise<OAuthAnswerDto> {
    if (body.decision === 'deny') return { redirectUrl: await this.consents.deny(caller, id) };
    return { redirectUrl: await this.consents.approve(caller, id, rightsOf(body), body.name) };
  }
}
