import { createWriteStream } from 'node:fs';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import yazl from 'yazl';
import { textMaker } from './text.js';

const FIRST_TIME = 1_700_000_000;
/** They are used in turn, since making a gigabyte of text takes as long as importing it. */
const PARAGRAPHS = 20_011;

/** A zip whose one `conversations.json` has this many bytes. Gives the number of conversations. */
export async function writeChatgptExport(path, bytes) {
  const { sentences, query } = textMaker(2);
  const paragraphs = Array.from({ length: PARAGRAPHS }, sentences);
  let used = 0;
  const text = { title: query, paragraph: () => paragraphs[used++ % PARAGRAPHS] };
  let count = 0;
  function* pieces() {
    for (let written = 0; written < bytes; count++) {
      const piece = (count === 0 ? '[' : ',') + JSON.stringify(conversation(count, text));
      written += piece.length;
      yield piece;
    }
    yield ']';
  }
  const zip = new yazl.ZipFile();
  const options = { compressionLevel: 1, forceZip64Format: true };
  zip.addReadStream(Readable.from(pieces()), 'conversations.json', options);
  zip.end();
  await pipeline(zip.outputStream, createWriteStream(path));
  return count;
}

/** From 2 to 40 messages: short questions, and answers of four paragraphs. */
function conversation(number, text) {
  const idOf = (turn) => `${String(number).padStart(8, '0')}-0000-4000-8000-${1e11 + turn}`;
  const length = 2 * (1 + ((number * 7) % 20));
  const time = FIRST_TIME + number * 600;
  const mapping = { [idOf(0)]: { id: idOf(0), message: null, parent: null, children: [idOf(1)] } };
  for (let turn = 1; turn <= length; turn++) {
    const isQuestion = turn % 2 === 1;
    const words = Array.from({ length: isQuestion ? 1 : 4 }, text.paragraph).join('\n\n');
    mapping[idOf(turn)] = {
      id: idOf(turn),
      message: message(idOf(turn), isQuestion ? 'user' : 'assistant', words, time + turn * 7.25),
      parent: idOf(turn - 1),
      children: turn < length ? [idOf(turn + 1)] : [],
    };
  }
  const times = { create_time: time, update_time: time + 500 };
  return { title: text.title(), ...times, mapping, current_node: idOf(length), id: idOf(99) };
}

function message(id, role, words, time) {
  return {
    id,
    author: { role, name: null, metadata: {} },
    create_time: time,
    update_time: null,
    content: { content_type: 'text', parts: [words] },
    status: 'finished_successfully',
    end_turn: true,
    weight: 1,
    metadata: { request_id: id, model_slug: 'model', citations: [], content_references: [] },
    recipient: 'all',
    channel: null,
  };
}
