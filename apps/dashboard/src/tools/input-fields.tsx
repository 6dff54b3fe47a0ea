import { NativeSelect, Textarea, TextInput } from '@mantine/core';
import { type ReactNode, useId } from 'react';
import type { Tool } from '#client';
import { useVersion } from '../api/shared.js';
import { asText, inWords } from '../ui/format.js';
import { type Row, valueIn } from '../ui/rows-table.js';
import { Loading } from '../ui/states.js';
import { Hint } from '../ui/text.js';
import { fieldsOf, formName, type InputField, textOf } from './input.js';

/** Inputs that had rows when the tool was built. Undefined while they load. A module's tool has none. */
export function useExamples({ name, version, strategy }: Tool): Row[] | undefined {
  const { data, error } = useVersion(name, strategy && version);
  return strategy && !error ? data?.tool.examples : [];
}

interface Props {
  tool: Tool;
  examples: Row[] | undefined;
  /** What the fields start with, in place of an example. */
  input?: Row;
}

/** The fields of a form for a tool's input, which `readInput` reads. */
export function InputFields({ tool, examples, input }: Props): ReactNode {
  const fields = fieldsOf(tool.inputSchema);
  if (fields.length === 0) return <Hint>This tool takes no input.</Hint>;
  if (!examples) return <Loading />;
  return (
    <div className="columns inputs">
      {fields.map((field) => {
        const known = [...examples.map((example) => valueIn(example, field.name)), field.suggestion];
        const suggestions = [...new Set(known.map((value) => textOf(field, value)))].filter(Boolean);
        const first = input && textOf(field, valueIn(input, field.name));
        return <Field key={field.name} {...{ field, suggestions, first }} isWrite={tool.authority === 'write'} />;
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
  first?: string;
  isWrite: boolean;
}): ReactNode {
  const listId = useId();
  const props = {
    name: formName(field),
    label: inWords(field.name),
    description: field.description,
    inputWrapperOrder: ['label', 'input', 'description'] as ('label' | 'input' | 'description')[],
    required: field.isRequired,
    // An example is a good first read, but nobody should send it to a site by mistake.
    defaultValue: first ?? (field.isRequired && !isWrite ? suggestions[0] : undefined),
  };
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
