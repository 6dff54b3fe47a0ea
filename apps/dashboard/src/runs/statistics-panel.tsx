import { SegmentedControl, Skeleton, Text } from '@mantine/core';
import { ChartColumn } from 'lucide-react';
import { lazy, type ReactNode, Suspense, useState } from 'react';
import type { Period, Statistics } from '#client';
import { useRead } from '../api/queries.js';
import { api } from '../api/session.js';
import { duration, inWords } from '../format.js';
import { Panel } from '../ui/page.js';
import { Empty, Loaded } from '../ui/states.js';
import { Hint } from '../ui/text.js';

const TimeChart = lazy(() => import('./time-chart.js'));

const REFRESH_MS = 15_000;
const LABEL_FORMATS = {
  hour: { hour: 'numeric', minute: '2-digit' },
  day: { hour: 'numeric', minute: '2-digit' },
  week: { weekday: 'short', hour: 'numeric' },
  // The API's days are those of UTC.
  month: { month: 'short', day: 'numeric', timeZone: 'UTC' },
} satisfies Record<Period, Intl.DateTimeFormatOptions>;

const whole = (value: number): string => value.toLocaleString('en');

/** Of one tool, or of all. */
export function StatisticsPanel({ tool }: { tool?: string }): ReactNode {
  const [period, setPeriod] = useState<Period>('day');
  const statistics = useRead(['statistics', period, tool], () => api.runs.statistics({ period, tool }), REFRESH_MS);
  const periods = Object.keys(LABEL_FORMATS).map((value) => ({ value, label: inWords(value) }));
  return (
    <Panel
      title="Calls"
      actions={
        <SegmentedControl
          size="xs"
          aria-label="Period"
          data={periods}
          value={period}
          onChange={(value) => setPeriod(value as Period)}
        />
      }
    >
      <Loaded query={statistics}>
        {(data) =>
          data.calls > 0 ? (
            <Charts statistics={data} period={period} />
          ) : (
            <Empty icon={ChartColumn} title={`No calls in the last ${period}`}>
              Calls, errors and response times are charted here.
            </Empty>
          )
        }
      </Loaded>
    </Panel>
  );
}

function Charts({ statistics, period }: { statistics: Statistics; period: Period }): ReactNode {
  const { calls, errors, p50Ms, p95Ms, steps } = statistics;
  const labels = steps.map(({ at }) => new Date(at).toLocaleString(undefined, LABEL_FORMATS[period]));
  const figures = {
    Calls: whole(calls),
    Errors: whole(errors),
    'Typical (p50)': duration(p50Ms),
    'Slow (p95)': duration(p95Ms),
  };
  return (
    <>
      <div className="columns figures">
        {Object.entries(figures).map(([name, value]) => (
          <div key={name}>
            <Hint>{name}</Hint>
            <Text fz={24} fw={600} lh={1.3}>
              {value}
            </Text>
          </div>
        ))}
      </div>
      <Suspense fallback={<Skeleton height="13rem" aria-busy />}>
        <div className="columns">
          <div className="chart">
            <TimeChart
              type="bar"
              summary={`Calls over the last ${period}: ${calls}, of which ${errors} failed`}
              labels={labels}
              format={whole}
              series={[
                { label: 'Succeeded', colour: '#4c82f0', values: steps.map((step) => step.calls - step.errors) },
                { label: 'Failed', colour: '#e5564f', values: steps.map((step) => step.errors) },
              ]}
            />
          </div>
          <div className="chart">
            <TimeChart
              type="line"
              summary={`Response times over the last ${period}: p50 ${duration(p50Ms)}, p95 ${duration(p95Ms)}`}
              labels={labels}
              format={duration}
              series={[
                { label: 'p50', colour: '#4c82f0', values: steps.map((step) => step.p50Ms ?? null) },
                { label: 'p95', colour: '#d9922b', values: steps.map((step) => step.p95Ms ?? null) },
              ]}
            />
          </div>
        </div>
      </Suspense>
    </>
  );
}
