import { describe } from 'vitest';
import { chromiumPath } from '../support/parts.js';
import { assistantJourneys } from './journeys/assistants.js';
import { connectionJourneys } from './journeys/connections.js';
import { controlJourneys } from './journeys/control.js';
import { memoryJourneys } from './journeys/memory.js';
import { safetyJourneys } from './journeys/safety.js';
import { settingsJourneys } from './journeys/settings.js';
import { shareBrowser } from './support.js';

// One file, so that they share one browser.
describe.skipIf(!chromiumPath)('the dashboard in Chromium', () => {
  shareBrowser();
  assistantJourneys();
  memoryJourneys();
  settingsJourneys();
  connectionJourneys();
  controlJourneys();
  safetyJourneys();
});
