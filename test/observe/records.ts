import type { DenialRecord, QuestionRecord } from '../../src/observe/observer.js';

const CLIENT = { database: 'shop', loginRole: 'ana', role: 'support', comment: '-- user: 17' };

export const QUESTION: QuestionRecord = {
  ...CLIENT,
  question: 'orders of Acme\nover 500',
  mode: 'ask',
  decision: 'answer',
  answerability: 0.9,
  source: 'generated',
  sql: "SELECT * FROM orders WHERE buyer = 'Acme' AND total > 500",
  rows: 3,
  ms: { total: 120, model: 100, postgres: 10 },
};

export const DENIAL: DenialRecord = {
  ...CLIENT,
  sql: 'DELETE FROM t /* Acme */ WHERE name = $x$Acme$x$ /* Acme',
  code: '42601',
  reason: 'unterminated comment at or near "/* Acme"',
};
