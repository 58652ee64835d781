import { isMissed, targetOf, TOPICS, withUnit, type Finding, type Topic } from './harness.ts';

export interface Bar {
  topic: Topic;
  label: string;
  /** At the usual size, and at ten times it. */
  findings: (Finding | undefined)[];
}

const [ROW, HEADER, LABEL, PANEL, TARGET] = [18, 48, 100, 350, 100];
/** A longer bar is cut short. */
const MOST_TARGETS = 2;
const [MET, MISSED] = ['#3b55d4', '#c2410c'];

const text = (x: number, y: number, content: string, more = '') =>
  `<text x="${x}" y="${y}"${more}>${content.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</text>`;

/** Over 1 where it is missed, and undefined where there is no target to be a share of. */
export const shareOfTarget = ({ value, atMost, atLeast }: Finding) =>
  atMost ? value / atMost : atLeast && atLeast / value;

function bar(finding: Finding | undefined, x: number, y: number) {
  if (!finding) return '';
  const width = Math.round(Math.min(shareOfTarget(finding) ?? 0, MOST_TARGETS) * TARGET);
  const label = `${withUnit(finding.value, finding.unit)} (${targetOf(finding)})`;
  return (
    `<rect x="${x}" y="${y - 10}" width="${width}" height="11" rx="2" fill="${isMissed(finding) ? MISSED : MET}"/>` +
    text(x + Math.max(width, TARGET) + 6, y, label)
  );
}

/** Each bar as a share of its target, with the two sizes side by side. */
export function chartOf(bars: Bar[]) {
  const lines: string[] = [];
  let y = HEADER;
  for (const [topic, group] of Map.groupBy(bars, ({ topic }) => topic)) {
    lines.push(text(12, (y += ROW + 6), TOPICS[topic], ' font-weight="bold"'));
    const top = y + 4;
    for (const { label, findings } of group) {
      y += ROW;
      lines.push(text(24, y, label), ...findings.map((each, at) => bar(each, LABEL + at * PANEL, y)));
    }
    for (const at of [0, 1].filter((at) => group.some(({ findings }) => findings[at])))
      lines.push(
        `<path d="M${LABEL + at * PANEL + TARGET} ${top}V${y + 5}" stroke="#222" stroke-dasharray="3 2"/>`,
      );
  }
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${LABEL + 2 * PANEL} ${y + ROW}" width="${LABEL + 2 * PANEL}" height="${y + ROW}" font-family="sans-serif" font-size="12" fill="#222">
<rect width="100%" height="100%" fill="#fff"/>
${text(12, 20, 'The dashed line is the target, and shorter is better. Orange bars miss it.', ' fill="#555"')}
${text(LABEL, HEADER - 2, 'Usual size', ' font-weight="bold" font-size="14"')}
${text(LABEL + PANEL, HEADER - 2, 'Ten times the size', ' font-weight="bold" font-size="14"')}
${lines.filter(Boolean).join('\n')}
</svg>
`;
}
