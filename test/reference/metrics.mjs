import { GAUGES, metrics } from '../../dist/libs/services/src/metrics/metrics.js';
import { FIGURES } from '../../dist/libs/services/src/process/stored-state.js';
import { code, codes, table } from './markdown.mjs';

export default {
  process: table(
    ['Metric', 'Type', 'Labels', 'Measures'],
    [
      ...Object.values(metrics).map(({ name, type, labelNames, help }) => [code(name), type, codes(labelNames), help]),
      ...Object.entries(GAUGES).map(([name, { label, help }]) => [
        code(`tooldrop_${name}`),
        'gauge',
        label && code(label),
        help,
      ]),
    ],
  ),
  installation: table(
    ['Gauge', 'Label', 'Measures'],
    Object.entries(FIGURES).map(([name, { help, label: [label, ...values] = [] }]) => [
      code(`tooldrop_${name}`),
      label && `${code(label)}: ${codes(values)}`,
      help,
    ]),
  ),
};
