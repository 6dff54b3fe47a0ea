import { Badge, Box, Button, Code, FileButton, Group, Text, Textarea } from '@mantine/core';
import { type DragEvent, type ReactNode, useRef, useState } from 'react';
import { readText } from '../ui/files.js';
import { Problem } from '../ui/states.js';
import { Hint } from '../ui/text.js';
import { type Guide, GUIDE_NAMES, readGuide } from './guide.js';

const TYPED = 'The pasted text';

export function GuideField({ guide, onChange }: { guide?: Guide; onChange: (guide?: Guide) => void }): ReactNode {
  const [isOver, setIsOver] = useState(false);
  const [error, setError] = useState<unknown>();

  const forgetChoice = useRef<() => void>(null);

  const take = async (source: File | string | null): Promise<void> => {
    if (!source) return;
    setError(undefined);
    try {
      onChange(
        typeof source === 'string'
          ? readGuide(source, 'The dropped text')
          : readGuide(await readText(source), source.name),
      );
    } catch (cause) {
      setError(cause);
    }
    // A browser reports no change when the same file, mended, is chosen again.
    forgetChoice.current?.();
  };
  const drag = (event: DragEvent): void => {
    event.preventDefault();
    setIsOver(event.type === 'dragover');
    if (event.type === 'drop') void take(event.dataTransfer.files[0] ?? event.dataTransfer.getData('text'));
  };

  const chooser = (label: string): ReactNode => (
    <FileButton
      resetRef={forgetChoice}
      onChange={(file) => void take(file)}
      inputProps={{ 'aria-label': 'Recording, HAR or cURL file' }}
    >
      {(props) => (
        <Button variant="default" size="xs" {...props}>
          {label}
        </Button>
      )}
    </FileButton>
  );

  if (guide && guide.label !== TYPED) {
    return (
      <>
        <Group className="drop-zone" gap="xs">
          <Badge color="green">{GUIDE_NAMES[guide.kind]}</Badge>
          <Text size="sm" className="grow" ta="left">
            {guide.label}
          </Text>
          {chooser('Choose another')}
          <Button variant="default" size="xs" onClick={() => onChange(undefined)}>
            Remove
          </Button>
        </Group>
        <Problem error={error} />
      </>
    );
  }
  return (
    <>
      <div className="drop-zone" data-is-over={isOver} onDragOver={drag} onDragLeave={drag} onDrop={drag}>
        <Hint>Drop a recording from Chrome’s Recorder, a HAR file or a cURL command here.</Hint>
        <Box mt="xs">{chooser('Choose a file')}</Box>
      </div>
      <Problem error={error} />
      <Textarea
        label="Or paste “Copy as cURL”"
        classNames={{ input: 'mono' }}
        rows={2}
        resize="vertical"
        spellCheck={false}
        value={typeof guide?.value === 'string' ? guide.value : ''}
        onChange={({ target: { value } }) => {
          setError(undefined);
          onChange(value ? { kind: 'curl', label: TYPED, value } : undefined);
        }}
      />
      <Hint>
        To record by doing the task in a browser, run <Code>tooldrop record URL</Code>.
      </Hint>
    </>
  );
}
