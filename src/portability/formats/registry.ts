import type { Format } from '../import/format.ts';
import { chatgpt } from './chatgpt/chatgpt.ts';
import { claude } from './claude/claude.ts';
import { claudeCode } from './claude-code/claude-code.ts';
import { DOCUMENTS } from './documents/documents.ts';
import { genesys } from './genesys.ts';
import { basicMemory, markdown } from './markdown/notes.ts';
import { mem0, mem0Plugin } from './mem0.ts';
import { memoryServer } from './memory-server.ts';
import { openMemory } from './openmemory.ts';
import { supermemory } from './supermemory.ts';

/** In the order in which they claim files, so a tool's own format goes before any general one. */
export const FORMATS: readonly Format[] = [
  chatgpt,
  claude,
  claudeCode,
  memoryServer,
  genesys,
  openMemory,
  supermemory,
  mem0,
  mem0Plugin,
  basicMemory,
  markdown,
  ...DOCUMENTS,
];
