import type { JobOptions } from '../../engine/engine.js';

export interface Message {
  readonly role: 'system' | 'user' | 'assistant';
  readonly content: string;
}

export interface ChatRequest {
  readonly messages: readonly Message[];
  readonly temperature: number;
  readonly maxTokens: number;
}

export interface ReplyToken {
  readonly text: string;
  readonly probability: number;
}

export interface Reply {
  readonly text: string;
  /** Absent if the model gives no probabilities. They may also cover reasoning that `text` leaves out. */
  readonly tokens?: readonly ReplyToken[];
  /** It reached the limit on tokens before the model had finished. */
  readonly isCutOff: boolean;
}

/** A model that answers a conversation, wherever it runs. */
export interface ChatModel {
  reply(request: ChatRequest, job: JobOptions): Promise<Reply>;
}
