import { useState } from 'react';

const STORAGE_KEY = 'tooldrop-start';

/** Ids alone: what a build was given stays with the API. */
interface Progress {
  step: number;
  jobId?: string;
  toolName?: string;
}

function stored(): Progress {
  return { step: 0, ...(JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? '{}') as Partial<Progress>) };
}

/** How far the operator has come, which outlasts a look at other pages and a reload. */
export function useProgress(): [Progress, (changes: Partial<Progress>) => void] {
  const [progress, setProgress] = useState(stored);
  const advance = (changes: Partial<Progress>): void => {
    const next = { ...stored(), ...changes };
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(next));
    setProgress(next);
  };
  return [progress, advance];
}
