import type { Probe } from '../../engine/gate/trge.js';
import type { Evaluation } from './objective.js';

const MEAN_DECAY = 0.9;
const SQUARE_DECAY = 0.999;
const EPSILON = 1e-8;
const WEIGHT_DECAY = 0.05;

interface Slot {
  readonly name: string;
  readonly values: Float32Array;
  readonly mean: Float32Array;
  readonly square: Float32Array;
  readonly weightDecay: number;
}

/** Updates parameters in place. Only matrices decay. */
export class AdamW {
  private readonly slots: Slot[];
  private steps = 0;

  constructor(parameters: Probe['parameters']) {
    this.slots = Object.entries(parameters).map(([name, { dims, values }]) => ({
      name,
      values,
      mean: new Float32Array(values.length),
      square: new Float32Array(values.length),
      weightDecay: dims.length > 1 ? WEIGHT_DECAY : 0,
    }));
  }

  step(gradients: Evaluation['gradients'], learningRate: number): void {
    this.steps++;
    const stride = (learningRate * Math.sqrt(1 - SQUARE_DECAY ** this.steps)) / (1 - MEAN_DECAY ** this.steps);
    for (const slot of this.slots) update(slot, gradients[slot.name]!, stride, 1 - learningRate * slot.weightDecay);
  }
}

function update({ values, mean, square }: Slot, gradient: Float32Array, stride: number, kept: number): void {
  for (let i = 0; i < values.length; i++) {
    const slope = gradient[i]!;
    mean[i] = MEAN_DECAY * mean[i]! + (1 - MEAN_DECAY) * slope;
    square[i] = SQUARE_DECAY * square[i]! + (1 - SQUARE_DECAY) * slope * slope;
    values[i] = kept * values[i]! - (stride * mean[i]!) / (Math.sqrt(square[i]!) + EPSILON);
  }
}
