import { Checkbox, Group, NativeSelect, TextInput } from '@mantine/core';
import { type ReactNode, useId } from 'react';
import { type ChainStep, outputFields, type Tool } from '#client';
import { asText, inWords } from '../format.js';
import { IF_NONE_NAMES, named, stepOf } from './steps.js';

interface Props {
  step: ChainStep;
  isFirst: boolean;
  tools: Tool[];
  /** The fields of the rows so far. */
  earlier: string[];
  onChange: (step: ChainStep) => void;
}

export function StepFields({ step, isFirst, tools, earlier, onChange }: Props): ReactNode {
  const tool = tools.find(({ name }) => name === step.tool);
  const options = tools.map(({ name, title, droplet }) => ({ value: name, label: `${title} (${inWords(droplet)})` }));
  const set = (part: 'input' | 'patterns', name: string, text: string): void => {
    const without = (entries: object = {}): object =>
      Object.fromEntries(Object.entries(entries).filter(([each]) => each !== name));
    // An input that is left out has no pattern either.
    const left = { ...step, patterns: without(step.patterns), [part]: without(step[part]) } as ChainStep;
    onChange(text === '' ? left : { ...step, [part]: { ...step[part], [name]: text } });
  };
  return (
    <>
      <NativeSelect
        label="Tool"
        required
        data={tool ? options : [{ value: '', label: 'Choose one' }, ...options]}
        value={tool?.name ?? ''}
        onChange={({ target }) =>
          onChange(
            stepOf(
              tools.find(({ name }) => name === target.value)!,
              earlier,
              isFirst,
            ),
          )
        }
      />
      {tool && (
        <>
          <div className="columns inputs">
            {Object.keys(tool.inputSchema.properties ?? {}).map((name) => (
              <InputSource
                key={name}
                name={name}
                isRequired={isFirst || tool.inputSchema.required?.includes(name)}
                earlier={earlier}
                value={asText(step.input?.[name])}
                pattern={step.patterns?.[name]}
                onChange={(text) => set('input', name, text)}
                onPattern={(text) => set('patterns', name, text)}
              />
            ))}
          </div>
          <Checkbox.Group
            label="Fields that it adds"
            value={Object.values(step.fields ?? {})}
            onChange={(chosen) => {
              const fields = outputFields(tool).filter((field) => chosen.includes(field));
              onChange({ ...step, fields: named(fields, step, earlier) });
            }}
          >
            <Group mt={6}>
              {Object.entries(named(outputFields(tool), step, earlier)).map(([name, field]) => (
                <Checkbox key={field} value={field} label={name} />
              ))}
            </Group>
          </Checkbox.Group>
          {!isFirst && (
            <NativeSelect
              label="If it has nothing for a row"
              data={Object.entries(IF_NONE_NAMES).map(([value, label]) => ({ value, label }))}
              value={step.ifNone ?? 'keep'}
              onChange={({ target }) => onChange({ ...step, ifNone: target.value as ChainStep['ifNone'] })}
            />
          )}
        </>
      )}
    </>
  );
}

interface SourceProps {
  name: string;
  isRequired?: boolean;
  earlier: string[];
  value: string;
  pattern?: string;
  onChange: (value: string) => void;
  onPattern: (pattern: string) => void;
}

/** Where one of the tool's inputs comes from. */
function InputSource({ name, isRequired, earlier, value, pattern = '', onChange, onPattern }: SourceProps): ReactNode {
  const ownText = useId();
  const sources = [
    { value: '', label: isRequired ? 'Choose one' : 'Leave it out' },
    ...earlier.map((field) => ({ value: `{{row.${field}}}`, label: `The row’s ${field}` })),
    { value: `{{input.${name}}}`, label: 'Asked when the chain is called' },
  ];
  const isListed = sources.some((source) => source.value === value);
  return (
    <div>
      <NativeSelect
        label={inWords(name)}
        required={isRequired}
        data={[...sources, { value: ownText, label: 'A value or a template…' }]}
        value={isListed ? value : ownText}
        onChange={({ target }) => onChange(target.value === ownText ? ' ' : target.value)}
      />
      {!isListed && (
        <TextInput
          mt={6}
          aria-label={`Value of ${name}`}
          placeholder="open, or {{row.owner}}/{{row.name}}"
          required
          value={value.trimStart()}
          onChange={({ target }) => onChange(target.value || ' ')}
        />
      )}
      {(value.includes('{{row.') || pattern !== '') && (
        <TextInput
          mt={6}
          aria-label={`Pattern for ${name}`}
          placeholder="All of it, or a pattern for a part, such as #(\d+)"
          value={pattern}
          onChange={({ target }) => onPattern(target.value)}
        />
      )}
    </div>
  );
}
