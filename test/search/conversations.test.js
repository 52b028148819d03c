import { describe, expect, test } from 'vitest';
import { blocksOf } from '../../src/memory/conversation/format.ts';
import { cutPassages } from '../../src/search/text/passages.ts';
import { startHoldall } from '../support/holdall.js';
import { modelsFolder } from '../support/parts.js';
import { connect, numbered } from './search-support.js';

const TURNS = [
  'Ines: Good morning.',
  'Tomas: Morning.',
  'Ines: Cold today.',
  'Tomas: Which instrument are you learning?',
  'Ines: The oboe, since spring.',
  'Tomas: Lovely.',
];

const textsOf = (body) => cutPassages(body).map(({ start, end }) => body.slice(start, end));

async function writeTurns({ write }, session, turns, more) {
  for (const [number, body] of turns.entries()) {
    await write(`${session}/${number}`, body, { source: { session }, ...more });
  }
}

describe('a transcript', () => {
  test.each([
    ['plain', (name) => `${name}: `, '\n'],
    ['bold', (name) => `**${name}:** `, '\n\n'],
    ['a list', (name) => `- **${name}**: `, '\r\n'],
    ['with times', (name) => `[3/1/26, 09:30] ${name} de Wit: `, '\n'],
    ['with bare times', (name) => `2026-03-01 9:30 PM - ${name}: `, '\n'],
    ['with dates in brackets', (name) => `[8 May 2023] ${name}: `, '\n\n'],
    ['with bare dates', (name) => `Monday, May 8, 2023 - ${name}: `, '\n'],
    ['with dates in words', (name) => `1:56 pm on 8 May, 2023 - **${name}:** `, '\n'],
    ['with asides', (name) => `${name} (00:12): `, '\n'],
    ['Chinese', (name) => `${name === 'Ines' ? '小王' : '老李'}：`, '\n'],
  ])('is cut at its turns: %s', (_, label, separator) => {
    const turns = TURNS.map((turn) => turn.replace(/^(\w+): /, (_, name) => label(name)));
    expect(textsOf(turns.join(separator))).toEqual(turns);
  });

  test('keeps the lines of one turn together, and a form is not one', () => {
    const turns = [...TURNS, 'Ines: Two things.\nFirst the reeds.\nThen the case.'];
    expect(textsOf(turns.join('\n'))).toEqual(turns);
    expect(textsOf('Name: Ines\nPhone: 555\nCity: Ghent\nRole: editor')).toHaveLength(1);
  });

  test('of endless tiny turns makes a bounded number of passages', () => {
    expect(cutPassages('Al: a\nBo: b\n'.repeat(85_000)).length).toBeLessThan(4000);
  });

  test('is not sought for long in rows of numbers', () => {
    expect(textsOf(`${'111111111111 '.repeat(11)}!: x`)).toHaveLength(1);
  });

  test('gives the answer with its question, and not the turns far from it', async () => {
    const { write, search } = await connect(await startHoldall());
    await write('call', TURNS.join('\n'));
    const [{ passages }] = (await search('instrument', { token_budget: 18 })).results;
    expect(passages.map(({ text }) => text)).toEqual([TURNS[3], TURNS[4]]);
  });
});

test('a saved conversation is ranked as a transcript', async () => {
  const { write, search } = await connect(await startHoldall());
  const blocks = TURNS.map((turn) => turn.split(': ')).flatMap(([speaker, text]) =>
    blocksOf({ speaker, text, at: '2026-03-01T09:30:00Z' }),
  );
  await write('call', blocks.join(''));
  const [{ passages }] = (await search('instrument')).results;
  expect(passages[1].text).toBe(blocks[4].trim());
});

describe('pages that share a session', () => {
  test('are neighbours in the order they were written, whatever comes between', async () => {
    const client = await connect(await startHoldall());
    for (const [number, body] of TURNS.entries()) {
      await client.write(`turn/${number}`, body, { source: { session: 'call' } });
      await client.write(`other/${number}`, body.slice(0, 9), { source: { session: 'other' } });
      await client.write(`note/${number}`, 'Plums.');
    }
    await client.write('turn/4', 'Ines: The bassoon.', { source: { session: 'call' } });

    const found = await client.find('instrument');
    expect(found.slice(0, 2)).toEqual(['turn/3', 'turn/4']);
    expect(found.filter((path) => !path.startsWith('turn/'))).toEqual([]);
  });

  test.each(['', '\n', '[8 May 2023] ', '8 May 2023 '])(
    'favour the speaker whom the query names, and hide no other, after %j',
    async (lead) => {
      const client = await connect(await startHoldall());
      await writeTurns(client, 'a', [`${lead}Ines: Tomas, kayaks are fun.`]);
      await writeTurns(client, 'b', [`${lead}Tomas: Ines, kayaks are fun.`]);
      expect(await client.find("Ines's view of kayaks")).toEqual(['a/0', 'b/0']);
      expect(await client.find('Did I ask ines about kayaks?')).toEqual(['a/0', 'b/0']);
      expect(await client.find('tomas on kayaks')).toEqual(['b/0', 'a/0']);
    },
  );

  test.skipIf(!modelsFolder)("do not take a note's subject for a name", async () => {
    const settings = { HOLDALL_EMBEDDER: '', HOLDALL_MODELS: modelsFolder };
    const client = await connect(await startHoldall({ settings }));
    await client.write('puppy', 'Our puppy is a beagle.');
    await writeTurns(client, 'a', ['Dog: see the list.']);
    expect(await client.find('the dog')).toContain('puppy');
  });

  test('do not bury a note under short turns that mention its subject', async () => {
    const client = await connect(await startHoldall());
    await writeTurns(client, 'chat', [...numbered(30, () => 'Ines: Yes.'), 'Tomas: Boiler, eh.']);
    await client.write('note', `The boiler is serviced in autumn. ${'More words. '.repeat(40)}`);
    expect((await client.find('boiler service'))[0]).toBe('note');
  });

  test.skipIf(!modelsFolder)(
    'are found by one sentence among many, also after a move',
    async () => {
      const settings = { HOLDALL_EMBEDDER: '', HOLDALL_MODELS: modelsFolder };
      const client = await connect(await startHoldall({ settings }));
      await writeTurns(client, 'a', [
        'Ines: The quarterly figures are late again. The auditors want every invoice by Friday. ' +
          'We adopted a kitten. Finance has frozen the travel budget. The board meets in June.',
      ]);
      await writeTurns(client, 'b', ['Ines: We walked past the zoo.']);
      expect((await client.find('new pet cat'))[0]).toBe('a/0');
      await client.call('page_move', { path: 'a/0', to: 'moved' });
      expect((await client.find('new pet cat'))[0]).toBe('moved');
    },
  );
});
