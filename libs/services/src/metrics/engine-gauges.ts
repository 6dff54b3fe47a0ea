import { Injectable } from '@nestjs/common';
import { Engine } from '#engine/runtime/engine';
import { gauge } from './metrics.js';

@Injectable()
export class EngineGauges {
  constructor(engine: Engine) {
    gauge('site_requests', 'Requests to sites that run, or wait for their turn.', () => engine.queues.load, 'state');
    gauge('browser_tabs', 'Tabs that are open, or wait for their turn.', () => engine.tabs, 'state');
  }
}
