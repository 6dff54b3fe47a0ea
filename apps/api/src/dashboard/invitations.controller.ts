import { Body, Controller, Param, Post, Req } from '@nestjs/common';
import { ApiCreatedResponse, ApiProperty } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { Invitations } from '#services/accounts/invitations';
import type { User } from '#services/access/user.repository';
import { UsersService } from '#services/accounts/users.service';
import { Config } from '#services/config/config';
import { detailsOf, KeyedUserDto, keyedUserDto, NewUserDto, UserDto, userDto } from '../access/users.dto.js';
import { originOfRequest } from '../http/dashboard-url.js';
import { bearerOf, Route } from '../http/route-rules.js';
import { SessionDto, SIGNING_IN } from './sign-in.controller.js';

class InvitationDto {
  @ApiProperty() user!: UserDto;
  @ApiProperty({ description: 'Works once. Shown this once.' }) url!: string;
  @ApiProperty() expiresAt!: Date;
}

class JoinedUserDto extends KeyedUserDto {
  @ApiProperty() session!: SessionDto;
}

@Controller('v1')
export class InvitationsController {
  constructor(
    private readonly config: Config,
    private readonly users: UsersService,
    private readonly invitations: Invitations,
  ) {}

  @Post('invitations')
  @Route('Add a person, and make the one-time link by which they join', { needs: 'admin' })
  @ApiCreatedResponse({ type: InvitationDto })
  async add(@Req() request: FastifyRequest, @Body() body: NewUserDto): Promise<InvitationDto> {
    return this.invite(
      request,
      await this.users.addWithoutKey(request.caller, { ...detailsOf(body), name: body.name }),
    );
  }

  @Post('users/:id/invitation')
  @Route('Replace the link of a person who has not joined yet', { needs: 'admin' })
  @ApiCreatedResponse({ type: InvitationDto })
  async renew(@Req() request: FastifyRequest, @Param('id') id: string): Promise<InvitationDto> {
    return this.invite(request, await this.users.get(id));
  }

  @Post('invitations/accept')
  @Route("Join and get a key, with an invitation's token as the bearer", SIGNING_IN)
  @ApiCreatedResponse({ type: JoinedUserDto })
  async accept(@Req() request: FastifyRequest): Promise<JoinedUserDto> {
    const joined = await this.invitations.accept(bearerOf(request));
    return { ...keyedUserDto(joined), session: joined.session };
  }

  private async invite(request: FastifyRequest, user: User): Promise<InvitationDto> {
    const { token, expiresAt } = await this.invitations.invite(request.caller, user);
    // The admin may have come by an address that only their own machine knows.
    const origin = this.config.publicUrl ?? originOfRequest(request);
    return { user: userDto(user), url: `${origin}/#/invitation/${token}`, expiresAt };
  }
}
