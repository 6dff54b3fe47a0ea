import { Checkbox, Group, MultiSelect, NativeSelect, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { ChangeKind, Tool, Watch } from '#client';
import { useRead } from '../api/queries.js';
import { api } from '../api/session.js';
import { LoginSelect } from '../logins/login-select.js';
import { InputFields, useExamples } from '../tools/input-fields.js';
import { ConditionsField } from './conditions-field.js';
import { ReceiverFields } from './receiver.js';
import { scheduleOf } from './watch.js';
import { CHANGE_KINDS, outputsOf, type Rules } from './watch-form.js';

const INTERVALS = ['30s', '1m', '5m', '15m', '1h', '6h', '1d'];
const BY_CRON = 'cron';
const KIND_NAMES: Record<ChangeKind, string> = {
  created: 'New rows',
  updated: 'Changed rows',
  deleted: 'Removed rows',
};

interface Props {
  tool: Tool;
  /** The one that is edited. */
  watch?: Watch;
  rules: Rules;
  onRules: (rules: Rules) => void;
}

/** A watch's settings, which `readSettings` reads. */
export function WatchFields({ tool, watch, rules, onRules }: Props): ReactNode {
  const fields = outputsOf(tool).map(({ name }) => name);
  const change = (changes: Partial<Rules>): void => onRules({ ...rules, ...changes });
  return (
    <>
      <InputFields key={tool.name} tool={tool} examples={useExamples(tool)} input={watch?.input} />
      <LoginField key={`login of ${tool.name}`} tool={tool} watch={watch} />
      <ScheduleFields watch={watch} />
      {fields.length > 0 && (
        <>
          <div className="columns fields">
            <MultiSelect
              label="Tell rows apart by"
              placeholder={rules.key.length > 0 ? undefined : 'Work it out'}
              data={[...new Set([...fields, ...rules.key])]}
              value={rules.key}
              onChange={(key) => change({ key })}
            />
            <MultiSelect
              label="Ignore changes of"
              placeholder={rules.ignore.length > 0 ? undefined : 'No field'}
              data={[...new Set([...fields, ...rules.ignore])]}
              value={rules.ignore}
              onChange={(ignore) => change({ ignore })}
            />
          </div>
          <ConditionsField fields={fields} value={rules.where} onChange={(where) => change({ where })} />
          {rules.where.length > 0 && (
            <Checkbox
              label="Report a row once, when it comes to meet this"
              checked={rules.crossing}
              onChange={({ target }) => change({ crossing: target.checked })}
            />
          )}
        </>
      )}
      <Checkbox.Group
        label="Report"
        value={rules.only}
        onChange={(ticked) => change({ only: CHANGE_KINDS.filter((kind) => ticked.includes(kind)) })}
      >
        <Group mt={6}>
          {CHANGE_KINDS.filter((kind) => kind !== 'deleted' || !rules.crossing || rules.where.length === 0).map(
            (kind) => (
              <Checkbox key={kind} value={kind} label={KIND_NAMES[kind]} />
            ),
          )}
        </Group>
      </Checkbox.Group>
      <div className="columns fields">
        <TextInput name="name" label="Name" placeholder="Its tool and input" defaultValue={watch?.name} />
        {tool.outputSchema?.type === 'array' && (
          <TextInput
            name="limit"
            type="number"
            min={1}
            label="Rows to read"
            placeholder="All"
            defaultValue={watch?.limit}
          />
        )}
      </div>
      <ReceiverFields name="webhook" label="Also send changes to" address={watch?.webhook} format={watch?.format} />
    </>
  );
}

/** Only where signing in plays a part. */
function LoginField({ tool, watch }: { tool: Tool; watch?: Watch }): ReactNode {
  const details = useRead(['tool', tool.name], () => api.tools.get(tool.name), false).data;
  const [login, setLogin] = useState(watch?.login ?? '');
  if (!details || !(details.login ?? watch?.login)) return null;
  return (
    <>
      <LoginSelect site={details.site} none="As the tool does" value={login} onChange={setLogin} />
      <input type="hidden" name="login" value={login} />
    </>
  );
}

function ScheduleFields({ watch }: { watch?: Watch }): ReactNode {
  const [every, setEvery] = useState(watch?.cron ? BY_CRON : (watch?.every ?? '15m'));
  const intervals = [...new Set([...INTERVALS, watch?.every ?? '15m'])];
  return (
    <div className="columns fields">
      <NativeSelect
        name="every"
        label="How often"
        data={[
          ...intervals.map((value) => ({ value, label: scheduleOf({ every: value }) })),
          { value: BY_CRON, label: 'At set times (cron)' },
        ]}
        value={every}
        onChange={({ target }) => setEvery(target.value)}
      />
      {every === BY_CRON && (
        <>
          <TextInput
            name="cron"
            label="Cron expression"
            placeholder="0 9 * * 1-5"
            required
            defaultValue={watch?.cron}
          />
          <TextInput
            name="timeZone"
            label="Time zone"
            placeholder="UTC"
            defaultValue={watch?.timeZone ?? Intl.DateTimeFormat().resolvedOptions().timeZone}
          />
        </>
      )}
    </div>
  );
}
