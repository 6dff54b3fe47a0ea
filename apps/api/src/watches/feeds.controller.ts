import { Controller, Get, Param, Res } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { Feeds } from '#services/webhooks/feeds';
import { Route } from '../http/route-rules.js';

const ATOM = 'application/atom+xml';

@Controller('v1/feeds')
export class FeedsController {
  constructor(private readonly feeds: Feeds) {}

  @Get(':token')
  @Route("Read a watch's Atom feed, at the `feedUrl` that was given for it", { needs: 'nothing' })
  @ApiOkResponse({ description: 'Its latest events.', content: { [ATOM]: { schema: { type: 'string' } } } })
  async read(@Param('token') token: string, @Res() reply: FastifyReply): Promise<void> {
    const feed = await this.feeds.read(token);
    await reply
      .type(`${ATOM}; charset=utf-8`)
      .headers({
        'cache-control': 'private, no-cache',
        'content-security-policy': 'sandbox',
        'x-robots-tag': 'noindex',
      })
      .send(feed);
  }
}
