import { expect, it } from 'vitest';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { DOORS, logged } from './doors.js';

async function connectAnswering(door, answers) {
  const holdall = await startHoldall();
  const connection = await door.connect(holdall, EVERY_SCOPE, {
    capabilities: { elicitation: {} },
  });
  const questions = [];
  connection.client.setRequestHandler('elicitation/create', ({ params }) => {
    questions.push(params.message);
    return answers.shift();
  });
  const page = { path: 'diary', body: 'Oolong', frontmatter: { title: 'Secret' } };
  const { id } = await connection.call('memory_write', page);
  return { ...connection, holdall, questions, id };
}

it.each(DOORS.filter((door) => door.lasting))('page_delete asks first over $name', async (door) => {
  const answers = [{ action: 'decline' }, { action: 'cancel' }, { action: 'accept', content: {} }];
  const { call, fail, holdall, questions, id } = await connectAnswering(door, answers);

  expect((await fail('page_delete', { path: '../x' })).code).toBe('invalid_input');
  expect((await fail('page_delete', {})).code).toBe('invalid_input');
  expect(questions).toEqual([]);
  for (let refusals = 0; refusals < 2; refusals++) {
    expect((await fail('page_delete', { id })).message).toContain('did not confirm');
    expect((await call('memory_read', { id })).body).toBe('Oolong');
  }
  await call('page_delete', { id });

  expect((await fail('memory_read', { id })).code).toBe('not_found');
  expect(questions).toEqual(
    Array(3).fill(`Delete the memory page ${id}? It can be restored for 30 days.`),
  );
  const outcomes = (await logged(holdall, /^page_delete/)).map(({ outcome }) => outcome);
  expect(outcomes).toEqual(['invalid_input', 'invalid_input', 'forbidden', 'forbidden', 'ok']);
});

it.each(DOORS.filter((door) => !door.lasting))('$name cannot ask, so it deletes', async (door) => {
  const { call, questions, id } = await connectAnswering(door, []);

  await call('page_delete', { id });

  expect(questions).toEqual([]);
  expect((await call('memory_list')).pages).toEqual([]);
});
