import { type Html, markup } from './html.js';

export type Point = readonly [x: number, y: number];

/** Both axes run from 0 to 1. */
export interface Chart {
  readonly title: string;
  readonly caption: string;
  readonly xLabel: string;
  readonly yLabel: string;
  readonly line: readonly Point[];
  readonly dots?: readonly { readonly at: Point; readonly label: string }[];
  /** Where the settings in force lie. */
  readonly inForce?: Point;
  readonly diagonal?: boolean;
}

const LEFT = 58;
const TOP = 10;
const SIDE = 280;
const TICKS = [0, 0.2, 0.4, 0.6, 0.8, 1];

const xOf = (x: number) => Number((LEFT + x * SIDE).toFixed(1));
const yOf = (y: number) => Number((TOP + (1 - y) * SIDE).toFixed(1));

export function drawChart({ title, caption, xLabel, yLabel, line, dots = [], inForce, diagonal }: Chart): Html {
  if (line.length === 0) return markup``;
  const circles = dots.map(({ at, label }) => circle('dot', at, label));
  return markup`<figure>
    <h3>${title}</h3>
    <svg viewBox="0 0 ${xOf(1) + 22} ${yOf(0) + 46}" role="img" aria-label="${title}">
      ${TICKS.map(gridLines)}
      ${
        diagonal
          ? polyline(
              'diagonal',
              TICKS.map((tick) => [tick, tick]),
            )
          : ''
      }
      ${polyline('curve', line)}
      ${circles}
      ${inForce ? circle('in-force', inForce, 'Settings in force') : ''}
      <text x="${xOf(0.5)}" y="${yOf(0) + 38}" text-anchor="middle">${xLabel}</text>
      <text transform="translate(12 ${yOf(0.5)}) rotate(-90)" text-anchor="middle">${yLabel}</text>
    </svg>
    <figcaption>${caption}</figcaption>
  </figure>`;
}

function gridLines(tick: number): Html {
  const label = `${Math.round(100 * tick)}%`;
  return markup`
    <path class="grid" d="M${xOf(tick)} ${yOf(0)}V${yOf(1)}M${xOf(0)} ${yOf(tick)}H${xOf(1)}"/>
    <text x="${xOf(tick)}" y="${yOf(0) + 17}" text-anchor="middle">${label}</text>
    <text x="${xOf(0) - 7}" y="${yOf(tick) + 4}" text-anchor="end">${label}</text>`;
}

function polyline(kind: string, points: readonly Point[]): Html {
  return markup`<polyline class="${kind}" points="${points.map(([x, y]) => `${xOf(x)},${yOf(y)}`).join(' ')}"/>`;
}

function circle(kind: string, [x, y]: Point, label: string): Html {
  return markup`<circle class="${kind}" cx="${xOf(x)}" cy="${yOf(y)}" r="4.5"><title>${label}</title></circle>`;
}
