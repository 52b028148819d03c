#!/usr/bin/env node
import { fileURLToPath } from 'node:url';
import { loadBundle } from './bundle-loader.ts';

loadBundle(fileURLToPath(new URL('bundles/start.cjs', import.meta.url)));
