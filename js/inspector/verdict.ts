// Shows the host's verdict on an input. It is worded for a model that has no form, so it is shortened here.
import { fill, h, part } from './dom.ts';
import { visible } from './text.ts';

const BETWEEN_SENTENCES = /(?<=\.) (?=\S+(?: is required|: got | is not a field)|More is wrong besides\.$)/;
const MISSING = /^(\S+) is required(?!.* was given\))/;
/** Such as `lines[0].count: got 0`. */
const WRONG = /^(?:\S*\.)?([^\s.]+): got /;
const DESCRIPTION = / \{"description":"(?:[^"\\]|\\.)*(?:"\}|…)|,?"description":"(?:[^"\\]|\\.)*",?(?=\})/;

function markFields(wrong: string[]) {
  const names = wrong.map((sentence) => WRONG.exec(sentence)?.[1]);
  const controls = [...part('fields').querySelectorAll<HTMLInputElement>('input, select, textarea')];
  for (const [name, sharing] of Map.groupBy(controls, ({ name }) => name)) {
    for (const control of sharing) control.ariaInvalid = String(sharing.length === 1 && names.includes(name));
  }
}

export function showVerdict(problem: string | null | undefined, isChecked: boolean) {
  const sentences = problem?.split(BETWEEN_SENTENCES) ?? [];
  const missing = sentences.flatMap((sentence) => MISSING.exec(sentence)?.[1] ?? []);
  const hasMore = sentences.at(-1) === 'More is wrong besides.';
  const wrong = sentences.slice(0, hasMore ? -1 : undefined).filter((sentence) => !MISSING.test(sentence));
  const line = (tone: string, text: string) => h('p', { class: tone }, visible(text));
  markFields(wrong);
  part('json').ariaInvalid = String(Boolean(problem));
  fill(
    part('validity'),
    ...wrong.map((sentence) => line('bad', sentence.replace(DESCRIPTION, ''))),
    missing.length > 0 && line('', `Still needed: ${missing.join(', ')}${hasMore ? '…' : '.'}`),
    !problem && (isChecked ? line('good', 'The input is valid.') : line('warn', 'The input is not checked.')),
  );
}
