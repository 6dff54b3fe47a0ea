import type { Asker, ClosedQuestion, Option } from './types.js';

/** As many as a person compares at a glance. */
export const FEW = 8;
const OTHERS = 'others';

/** Asks with the likeliest options first, and keeps the rest behind one more. `standing` are offered each time. */
export async function askAmongFew(asker: Asker, question: ClosedQuestion, standing: Option[] = []): Promise<string> {
  const room = FEW - standing.length;
  for (let left = question.options, round = 1; ; round++) {
    const shown = left.slice(0, left.length > room ? room - 1 : room);
    left = left.slice(shown.length);
    const others = left.length > 0 ? [{ id: OTHERS, label: `Show other options (${left.length} more)` }] : [];
    const key = round === 1 ? question.key : `${question.key}/${round}`;
    const answer = await asker.ask({ ...question, key, options: [...shown, ...others, ...standing] });
    if (answer !== OTHERS) return answer;
  }
}
