import { Body, Controller, Delete, Get, HttpCode, Param, Patch, Post, Req } from '@nestjs/common';
import { ApiCreatedResponse, ApiNoContentResponse, ApiOkResponse } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { Gate } from '#services/access/gate';
import type { Caller } from '#services/domain/policy';
import { UsersService } from '#services/accounts/users.service';
import type { Listing } from '#services/database/listing';
import { ApiListing } from '../http/listing.dto.js';
import { bearerOf, CurrentCaller, Route } from '../http/route-rules.js';
import {
  detailsOf,
  KeyedUserDto,
  keyedUserDto,
  MeDto,
  NewUserDto,
  UserChangesDto,
  UserDto,
  userDto,
} from './users.dto.js';

@Controller('v1')
export class UsersController {
  constructor(
    private readonly users: UsersService,
    private readonly gate: Gate,
  ) {}

  @Get('me')
  @Route('Tell whose key this is', { needs: 'member' })
  @ApiOkResponse({ type: MeDto })
  async me(@CurrentCaller() caller: Caller): Promise<MeDto> {
    return { ...(await this.get(caller.id)), isAlone: this.gate.isAlone };
  }

  @Post('me/key')
  @HttpCode(200)
  @Route('Replace your key, and end your other sessions', { needs: 'member' })
  @ApiOkResponse({ type: KeyedUserDto })
  async replaceKey(@Req() request: FastifyRequest): Promise<KeyedUserDto> {
    return keyedUserDto(await this.users.replaceKey(request.caller, bearerOf(request)));
  }

  @Post('users')
  @Route('Add a person and make their key', { needs: 'admin' })
  @ApiCreatedResponse({ type: KeyedUserDto })
  async add(@CurrentCaller() caller: Caller, @Body() body: NewUserDto): Promise<KeyedUserDto> {
    return keyedUserDto(await this.users.add(caller, { ...detailsOf(body), name: body.name }));
  }

  @Get('users')
  @Route('List people, the operator first', { needs: 'admin' })
  @ApiListing(UserDto)
  async list(): Promise<Listing<UserDto>> {
    return { items: (await this.users.list()).map(userDto) };
  }

  @Get('users/:id')
  @Route('Read a person', { needs: 'admin' })
  @ApiOkResponse({ type: UserDto })
  async get(@Param('id') id: string): Promise<UserDto> {
    return userDto(await this.users.get(id));
  }

  @Patch('users/:id')
  @Route("Replace a person's name, email, roles, droplets, tools or logins", { needs: 'admin' })
  @ApiOkResponse({ type: UserDto })
  async change(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() body: UserChangesDto,
  ): Promise<UserDto> {
    return userDto(await this.users.change(caller, id, detailsOf(body)));
  }

  @Post('users/:id/confirm')
  @HttpCode(200)
  @Route('Confirm a person whom a restore has paused', { needs: 'admin' })
  @ApiOkResponse({ type: UserDto })
  async confirm(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<UserDto> {
    return userDto(await this.users.confirm(caller, id));
  }

  @Delete('users/:id')
  @HttpCode(204)
  @Route('Delete a person with their key, apps, watches and personal logins', { needs: 'admin' })
  @ApiNoContentResponse()
  remove(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.users.remove(caller, id);
  }
}
