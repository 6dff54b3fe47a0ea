import { NativeSelect, Stack, Textarea, TextInput } from '@mantine/core';
import { type ReactNode, useId, useState } from 'react';
import type { Step, Tool } from '#client';
import { useHasRole } from '../api/me.js';
import { useRead } from '../api/queries.js';
import { api } from '../api/session.js';
import { useVersion } from '../api/shared.js';
import { asText, inWords } from '../format.js';
import { type Row, valueIn } from '../ui/rows-table.js';
import { Loading } from '../ui/states.js';
import { Hint } from '../ui/text.js';
import { fieldsOf, formName, type InputField, textOf } from './input.js';
import type { Typed } from './last-input.js';

type Lookup = Extract<Step, { op: 'lookup' }>;

const ORDER: ('label' | 'input' | 'description')[] = ['label', 'input', 'description'];
const ANOTHER = 'Another value…';

/** Inputs that had rows when the tool was built. Undefined while they load. A module's tool has none. */
export function useExamples({ name, version, strategy }: Tool): Row[] | undefined {
  const { data, error } = useVersion(name, strategy && version);
  const isBuilder = useHasRole('builder');
  return strategy && isBuilder && !error ? data && (data.tool.examples ?? []) : [];
}

interface Props {
  tool: Tool;
  examples: Row[] | undefined;
  /** What the fields start with, in place of an example. */
  input?: Row;
  /** The same, as it was typed. */
  typed?: Typed;
}

/** The fields of a form for a tool's input, which `readInput` reads. */
export function InputFields({ tool, examples, input, typed }: Props): ReactNode {
  const details = useRead(tool.strategy && ['tool', tool.name], () => api.tools.get(tool.name), false);
  const steps = details.data?.recipe?.steps;
  // The fields stay as they are when a heal brings a new version.
  const [lookups, setLookups] = useState<Lookup[]>();
  if (steps && !lookups) setLookups(steps.filter((step) => step.op === 'lookup'));
  const fields = fieldsOf(tool.inputSchema);
  if (fields.length === 0) return <Hint>This tool takes no input.</Hint>;
  if (!examples || details.isLoading) return <Loading />;
  return (
    <div className="columns inputs">
      {fields.map((field) => {
        const known = [...examples.map((example) => valueIn(example, field.name)), field.suggestion];
        const suggestions = [...new Set(known.map((value) => textOf(field, value)))].filter(Boolean);
        const isWrite = tool.authority === 'write';
        // An example is a good first read, but nobody should send it to a site by mistake.
        const usual = field.isRequired && !isWrite ? suggestions[0] : undefined;
        const first = (input ? textOf(field, valueIn(input, field.name)) : typed?.[formName(field)]) ?? usual ?? '';
        const lookup = lookups?.find((step) => step.input === field.name && Object.keys(step.choices).length > 0);
        if (lookup && field.kind !== 'json' && field.kind !== 'boolean')
          return <SiteChoice key={field.name} {...{ field, lookup, first }} />;
        return <Field key={field.name} {...{ field, suggestions, first, isWrite }} />;
      })}
    </div>
  );
}

function Field({
  field,
  suggestions,
  first,
  isWrite,
}: {
  field: InputField;
  suggestions: string[];
  first: string;
  isWrite: boolean;
}): ReactNode {
  const listId = useId();
  const props = {
    name: formName(field),
    label: inWords(field.name),
    description: field.isRequired ? field.description : `Optional. ${field.description ?? ''}`,
    inputWrapperOrder: ORDER,
    required: field.isRequired,
    defaultValue: first,
  };
  if (field.kind === 'file')
    return <TextInput {...props} type="file" description={undefined} defaultValue={undefined} />;
  if (field.choices.length > 0)
    return <NativeSelect {...props} data={[...new Set(['', ...field.choices.map(asText)])]} />;
  if (field.kind === 'json') return <Textarea {...props} classNames={{ input: 'mono' }} placeholder="JSON" rows={3} />;
  if (field.kind === 'text' && isWrite) return <Textarea {...props} rows={2} resize="vertical" />;
  return (
    <div>
      <TextInput {...props} type={field.kind} step="any" list={listId} autoComplete="off" />
      <datalist id={listId}>
        {suggestions.map((value) => (
          <option key={value} value={value} />
        ))}
      </datalist>
    </div>
  );
}

/** The choices that the site had when the tool was built. A recipe that reads them again takes others too. */
function SiteChoice({ field, lookup, first }: { field: InputField; lookup: Lookup; first: string }): ReactNode {
  const choices = [...new Set(['', ...Object.keys(lookup.choices)])];
  const other = lookup.refresh ? ANOTHER : '';
  const [chosen, setChosen] = useState(choices.includes(first) ? first : other);
  const isOther = chosen === ANOTHER;
  return (
    <Stack gap="xs">
      <NativeSelect
        name={isOther ? undefined : formName(field)}
        label={inWords(field.name)}
        description={field.isRequired ? undefined : 'Optional.'}
        inputWrapperOrder={ORDER}
        required={field.isRequired}
        data={[...new Set([...choices, other])]}
        value={chosen}
        onChange={({ target }) => setChosen(target.value)}
      />
      {isOther && (
        <TextInput
          name={formName(field)}
          aria-label="The other value"
          placeholder="As the site spells it"
          required
          defaultValue={choices.includes(first) ? '' : first}
        />
      )}
    </Stack>
  );
}
