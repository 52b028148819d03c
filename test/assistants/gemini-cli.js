import { installed, writeInto } from './files.js';

/** Google's Gemini API. */
const api = {
  path: /:streamGenerateContent/,
  offersTools: ({ tools }) => tools?.length > 0,
  resultsIn: ({ contents }) =>
    contents
      .flatMap(({ parts }) => parts)
      .flatMap(({ functionResponse }) => functionResponse?.response ?? [])
      .map(({ output, error }) => output ?? error),
  reply(call) {
    const part = call
      ? { functionCall: { name: `mcp_holdall_${call.name}`, args: call.input } }
      : { text: 'Done.' };
    return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];
  },
};

const SETTINGS = {
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  security: { auth: { selectedType: 'gemini-api-key' } },
};

export const geminiCli = {
  name: 'gemini-cli',
  command: installed('.bin/gemini'),
  api,
  prepare(home, modelUrl) {
    writeInto(home, '.gemini/settings.json', JSON.stringify(SETTINGS));
    return {
      GOOGLE_GEMINI_BASE_URL: modelUrl,
      GEMINI_API_KEY: 'none',
      METADATA_SERVER_DETECTION: 'none',
    };
  },
  chat: (prompt) => [
    '--skip-trust',
    '--allowed-mcp-server-names',
    'holdall',
    '--yolo',
    '--model',
    'gemini-2.5-pro',
    '--prompt',
    prompt,
  ],
};
