import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

// Each stage, and the stages it builds on. It may import those, and whatever they may.
const BUILDS_ON = {
  wire: [],
  sql: [],
  db: [],
  config: [],
  observe: [],
  catalog: ['db'],
  policy: ['catalog', 'config', 'sql'],
  guard: ['policy'],
  link: ['guard', 'prompt'],
  prompt: ['catalog', 'sql'],
  mend: ['prompt'],
  engine: ['prompt'],
  generators: ['engine', 'mend', 'config'],
  ask: ['link', 'generators', 'observe'],
  proxy: ['wire', 'ask'],
  eval: ['ask'],
  train: ['eval'],
};

const reachable = (stage) => [stage, ...BUILDS_ON[stage].flatMap(reachable)];

const importsPointOneWay = Object.keys(BUILDS_ON).map((stage) => {
  const forbidden = [...Object.keys(BUILDS_ON), 'cli'].filter((other) => !reachable(stage).includes(other));
  const patterns = [{ regex: `^(\\.\\./)+(${forbidden.join('|')})/`, message: `${stage}/ may not import this stage.` }];
  return { files: [`src/${stage}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
});

export default defineConfig(
  { ignores: ['dist'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { files: ['src/**'], rules: { '@typescript-eslint/explicit-module-boundary-types': 'error' } },
  importsPointOneWay,
);
