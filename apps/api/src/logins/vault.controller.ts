import { Controller, Get, HttpCode, Post } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { Rotation } from '#services/vault/rotation';
import { Route } from '../http/route-rules.js';
import { RotatedDto, VaultDto } from './logins.dto.js';

@Controller('v1/vault')
export class VaultController {
  constructor(private readonly rotation: Rotation) {}

  @Get()
  @Route('Tell which key encrypts', { needs: 'admin' })
  @ApiOkResponse({ type: VaultDto })
  get(): VaultDto {
    return this.rotation.state();
  }

  @Post('rotate')
  @HttpCode(200)
  @Route('Encrypt everything again with the newest key', { needs: 'admin' })
  @ApiOkResponse({ type: RotatedDto })
  rotate(): Promise<RotatedDto> {
    return this.rotation.rotate();
  }
}
