import { Injectable } from '@nestjs/common';
import { Engine } from '#engine/runtime/engine';
import { gauge } from './metrics.js';

@Injectable()
export class EngineGauges {
  constructor(engine: Engine) {
    gauge('site_requests', () => engine.queues.load);
    gauge('browser_tabs', () => engine.tabs);
  }
}
