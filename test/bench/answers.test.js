import { expect, onTestFinished, test, vi } from 'vitest';
import { judgeConversation } from '../../bench/answers/judge.js';
import { openHoldall } from '../../bench/locomo/holdall-system.js';
import { chatAnswer, startModelServer } from '../support/model-server.js';

const conversation = {
  sittings: [
    {
      id: 'session_1',
      at: '2023-05-08T10:00:00.000Z',
      turns: [{ id: 'D1:1', line: 'Ann: My tortoise is called Plum.' }],
    },
  ],
  questions: [
    { question: 'What is the tortoise called?', answer: 'Plum' },
    { question: 'How old is the tortoise?', answer: 'Ninety' },
    { question: 'Where is the tortoise?', answer: 'Outside' },
  ],
};

test('the answerer sees dated memories but no reference, and only a plain verdict counts', async () => {
  vi.stubEnv('HOLDALL_EMBEDDER', 'none');
  onTestFinished(() => vi.unstubAllEnvs());
  const verdicts = ['**Correct.**', 'WRONG', 'That is not correct.'];
  const { url, requests } = await startModelServer(({ model }) =>
    chatAnswer(model === 'judge' ? verdicts.shift() : 'Plum'),
  );

  const models = { answerer: { url, model: 'answerer' }, judge: { url, model: 'judge' } };
  const judged = await judgeConversation(conversation, openHoldall, models);
  expect(judged.map(({ verdict }) => verdict)).toEqual(['correct', 'wrong', 'unclear']);
  expect(requests.slice(2, 4).map(({ body }) => body.messages[1].content)).toEqual([
    '[2023-05-08] Ann: My tortoise is called Plum.\n\nQuestion: How old is the tortoise?',
    'Question: How old is the tortoise?\nReference: Ninety\nCandidate: Plum',
  ]);
  expect(requests.every(({ body }) => body.temperature === 0)).toBe(true);
});
