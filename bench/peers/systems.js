import { openHoldall } from '../locomo/holdall-system.js';
import { openBasicMemory } from './basic-memory.js';
import { openGenesys } from './genesys.js';

const SYSTEMS = { holdall: openHoldall, genesys: openGenesys, 'basic-memory': openBasicMemory };

export function systemNamed(name) {
  if (!Object.hasOwn(SYSTEMS, name)) {
    throw new Error(`Name one of these systems: ${Object.keys(SYSTEMS).join(', ')}.`);
  }
  return SYSTEMS[name];
}
