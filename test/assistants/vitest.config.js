// For `npm run test:assistants`. The assistants are 800 MB, so `npm test` goes without them.
export default { test: { include: ['test/assistants/journeys.js'], testTimeout: 180_000 } };
