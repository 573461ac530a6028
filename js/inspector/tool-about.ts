// What is known of the chosen tool: its words, hints, findings, whereabouts and schemas.
import type { Finding, Tool } from './api.ts';
import { badge, facts, fill, h, part, whenChanged } from './dom.ts';
import { findingList, findingsBadge, placeLabel } from './findings.ts';
import { jsonBlock } from './json.ts';
import { currentTool, currentToolset, onChange } from './state.ts';
import { counted, visible } from './text.ts';

const KINDS = { script: 'Script', form: 'Form', data: 'Data, from a built site' };

export function hintsOf({ annotations, kind, frame }: Tool) {
  const all: [hint: string, holds: unknown, tone?: string][] = [
    [kind, true],
    ['frame', frame],
    ['read-only', annotations.readOnlyHint, 'good'],
    ['consequential', annotations.consequentialHint, 'warn'],
    ['untrusted', annotations.untrustedContentHint, 'info'],
    ['debugging', annotations.debugging],
  ];
  return all.filter(([, holds]) => holds);
}

export const hintBadges = (tool: Tool) => hintsOf(tool).map(([hint, , tone]) => badge(hint, tone));

function schemaFold(title: string, schema: unknown) {
  if (!schema) return;
  const fold = h('details', {}, h('summary', {}, title));
  fold.addEventListener('toggle', () => fold.append(jsonBlock(JSON.stringify(schema))), { once: true });
  return fold;
}

function drawFacts(tool: Tool, findings: Finding[]) {
  const submission = tool.form && (tool.form.submitsItself ? ', submits itself' : ', submitted by a person');
  fill(
    part('tool-facts'),
    // Below the form, which must not move when they arrive.
    findings.length > 0 && h('div', {}, h('h3', {}, 'Findings'), findingList(findings)),
    h('h3', {}, 'Details'),
    facts({
      Kind: KINDS[tool.kind] + (submission ?? ''),
      Origin: visible(tool.origin),
      Frame: visible(tool.frame ?? 'Top'),
      Registered: tool.place && placeLabel(tool.place),
      Cost: counted(tool.cost, 'character'),
      Approval: tool.asks ? 'Each call waits for a person' : 'Not needed',
    }),
    schemaFold('Input schema', tool.inputSchema),
    schemaFold('Output schema', tool.outputSchema),
  );
}

export function startToolAbout() {
  const [listChanged, toolChanged] = [whenChanged(), whenChanged()];
  onChange(() =>
    listChanged([currentToolset(), currentTool()], () => {
      const tool = currentTool();
      const findings = currentToolset()?.findings.filter((finding) => finding.tool === tool?.name) ?? [];
      if (!tool) return;
      toolChanged([JSON.stringify([tool, findings])], () => {
        fill(
          part('tool-about'),
          h('h2', { class: 'name' }, visible(tool.name)),
          h(
            'div',
            { class: 'badges' },
            tool.title && h('strong', {}, visible(tool.title)),
            ...hintBadges(tool),
            findingsBadge(findings),
          ),
          h('p', { class: 'description' }, visible(tool.description)),
          tool.schemaProblem &&
            h('p', { class: 'callout warn' }, 'Input is not checked: ', visible(tool.schemaProblem)),
        );
        drawFacts(tool, findings);
      });
    }),
  );
}
