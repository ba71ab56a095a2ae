import type { Result } from '../run.js';
import { describeRun, summaryTables } from '../summary-tables.js';
import type { Summary } from '../summary.js';
import { drawChart } from './chart.js';
import { answerCharts, gateCharts } from './curves.js';
import { Html, markup, table } from './html.js';
import { mistakes } from './mistakes.js';

const STYLE = new Html(`
  :root { color-scheme: light dark; --accent: #2f7bd0; --mark: #e0711c; --rule: #8884; --faint: #777; }
  body { font: 15px/1.45 system-ui, sans-serif; max-width: 1100px; margin: 2rem auto; padding: 0 1rem; }
  h1 { font-size: 1.6rem; margin-bottom: 0; overflow-wrap: anywhere; }
  h2 { font-size: 1.2rem; margin-top: 2.2rem; }
  h3 { font-size: 1rem; margin: 0 0 0.4rem; }
  .table { overflow-x: auto; margin-bottom: 1.2rem; }
  table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
  th, td { text-align: left; vertical-align: top; padding: 0.35rem 1.4rem 0.35rem 0; border-bottom: 1px solid var(--rule); }
  td:first-child { min-width: 14rem; overflow-wrap: anywhere; }
  code { font-size: 0.85em; overflow-wrap: break-word; }
  small, figcaption { display: block; color: var(--faint); font-size: 0.85rem; }
  .charts { display: flex; flex-wrap: wrap; gap: 2rem 4rem; }
  figure { margin: 0; flex: 0 1 420px; }
  svg text { font-size: 11px; fill: currentColor; }
  .grid { stroke: var(--rule); fill: none; }
  .diagonal { stroke: var(--faint); stroke-dasharray: 4 4; fill: none; }
  .curve { stroke: var(--accent); stroke-width: 2; stroke-linejoin: round; fill: none; }
  .dot { fill: var(--accent); }
  .in-force { fill: Canvas; stroke: var(--mark); stroke-width: 2.5; }
`);

/** One page that needs no network and runs no script. */
export function htmlReport(title: string, results: readonly Result[], summary: Summary): string {
  const { gate, answers } = summary;
  const charts = [
    ...gateCharts(results, gate),
    ...(answers ? answerCharts(results, gate.threshold ?? 0, answers) : []),
  ];
  return markup`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
  <title>askgate eval: ${title}</title>
  <style>${STYLE}</style>
</head>
<body>
  <h1>askgate eval: ${title}</h1>
  <p>${describeRun(summary)}</p>
  ${summaryTables(summary).map(({ head, rows }) => table(head, rows))}
  <div class="charts">${charts.map(drawChart)}</div>
  ${mistakes(results)}
</body>
</html>
`.text;
}
