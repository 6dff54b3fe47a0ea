import { Module } from '@nestjs/common';
import { StoredState } from '#services/process/stored-state';
import { Retention } from '#services/retention/retention';
import { MetricsController } from './metrics.controller.js';

@Module({ controllers: [MetricsController], providers: [Retention, StoredState] })
export class OperationModule {}
