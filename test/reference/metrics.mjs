import { GAUGES, metrics } from '../../dist/libs/services/src/metrics/metrics.js';
import { FIGURES } from '../../dist/libs/services/src/process/stored-state.js';
import { codes, item } from './markdown.mjs';

/** A metric with its labels, as Prometheus writes them. */
const line = (name, labels, help, note) =>
  item(labels.length > 0 ? `${name}{${labels.join()}}` : name, { description: help }, [note]);
const gauge = (name, label, help, note) => line(`tooldrop_${name}`, label ? [label] : [], help, note);

export default {
  process: [
    ...Object.values(metrics).map(({ name, type, labelNames, help }) => line(name, labelNames, help, type)),
    ...Object.entries(GAUGES).map(([name, { label, help }]) => gauge(name, label, help, 'gauge')),
  ].join('\n'),
  installation: Object.entries(FIGURES)
    .map(([name, { help, label: [label, ...values] = [] }]) => gauge(name, label, help, codes(values)))
    .join('\n'),
};
