// Small exports in each tool's layout, written for these tests.
export const json = (value) => JSON.stringify(value, null, 2);
export const jsonLines = (...values) => values.map((value) => JSON.stringify(value)).join('\n');

/** 2025-03-01T10:00:00Z. */
export const MARCH = 1_740_823_200;

export function said(role, text, more = {}) {
  return { author: { role }, content: { content_type: 'text', parts: [text] }, ...more };
}

/** In a straight line, a minute apart, and without `children`, as newer exports have it. */
export function chatgptConversation(id, messages, more = {}) {
  const nodes = messages.map((message, index) => [
    `${id}-${index + 1}`,
    { parent: `${id}-${index}`, message: { create_time: MARCH + index * 60, ...message } },
  ]);
  const mapping = { [`${id}-0`]: { parent: null, message: null }, ...Object.fromEntries(nodes) };
  const times = { create_time: MARCH, update_time: MARCH + 3600.25 };
  return { title: `About ${id}`, ...times, mapping, current_node: nodes.at(-1)?.[0], id, ...more };
}

export const claudeConversation = (uuid, messages) => ({
  uuid,
  name: 'Café plans',
  created_at: '2025-03-01T10:00:00.000000Z',
  updated_at: '2025-03-02T12:00:00+02:00',
  chat_messages: messages,
});

export const claudeProject = {
  uuid: 'p1',
  name: 'Bakery',
  description: 'Opening a café.',
  prompt_template: 'Give weights in grams.',
  created_at: '2025-01-01T00:00:00Z',
  docs: [
    { uuid: 'd1', filename: 'Rye loaf.md', content: 'Rye, 500 g.', created_at: '2025-01-02' },
    { uuid: 'd2', filename: 'empty.md', content: '' },
  ],
};

export const claudeMemories = {
  conversations_memory: 'Runs a café.',
  project_memories: { p1: 'Prefers rye.' },
  memory_files: [{ path: '/people/supplier.md', content: 'Delivers early.', updated_at: MARCH }],
};

export const event = (type, uuid, content, more = {}) => ({
  parentUuid: null,
  isSidechain: false,
  cwd: '/home/me/site',
  sessionId: 's1',
  type,
  message: { role: type, content },
  uuid,
  timestamp: '2025-03-01T10:00:00.000Z',
  ...more,
});

const camelDates = { createdAt: '2025-03-01T10:00:00.000Z', updatedAt: '2025-03-02T10:00:00.000Z' };
const created_at = '2025-03-01T03:00:00-07:00';

/** By file name. A list under a `.jsonl` name is its lines. */
export const EXPORTS = {
  'chatgpt.json': [
    chatgptConversation('c1', [said('user', 'Un café?'), said('assistant', 'Oui.')]),
    chatgptConversation('c2', [
      said('user', 'Tea?'),
      said('assistant', 'Tea.', { recipient: 'bio' }),
    ]),
  ],
  'claude.json': [
    claudeConversation('k1', [{ uuid: 'm1', sender: 'human', text: 'Un café?', created_at }]),
  ],
  'projects.json': [{ ...claudeProject, docs: claudeProject.docs.slice(0, 1) }],
  'memories.json': [claudeMemories],
  'session.jsonl': [event('user', 'u1', 'Fix the café page.'), event('assistant', 'u2', 'Done.')],
  'memory.jsonl': [
    { type: 'entity', name: 'Café Nord', entityType: 'shop', observations: ['Opens at 7', 'Tiny'] },
    { type: 'entity', name: 'Mill', entityType: 'supplier', observations: [] },
    { type: 'relation', from: 'Café Nord', to: 'Mill', relationType: 'buys from' },
    { type: 'relation', from: 'Driver', to: 'Mill', relationType: 'about' },
  ],
  'mem0.json': {
    count: 3,
    results: [
      { id: 'a', memory: 'Lives in Bern', created_at, replaced_by: 'b', hash: 'ffff' },
      {
        id: 'b',
        memory: 'Lives in Zürich',
        user_id: 'me',
        run_id: 'r1',
        categories: ['places'],
        metadata: { mood: 'glad' },
        created_at,
        updated_at: '2025-04-01T00:00:00Z',
        expiration_date: '2999-01-01',
      },
      { id: 'c', memory: 'Is away', created_at, expiration_date: '2025-03-09' },
    ],
  },
  'backup.json': {
    user: { id: 'u', user_id: 'me', email: 'me@example.com' },
    apps: [{ id: 'app1', name: 'editor' }],
    categories: [{ id: 'cat1', name: 'food' }],
    memories: ['active', 'archived', 'paused', 'deleted'].map((state) => ({
      id: state,
      app_id: 'app1',
      content: `Likes café ${state}`,
      state,
      created_at,
      category_ids: ['cat1'],
    })),
  },
  'supermemory.json': {
    documents: [
      {
        id: 'doc',
        title: 'Menu',
        content: 'Café and cake.',
        containerTags: ['shop'],
        ...camelDates,
        memoryEntries: [
          { id: 'a1', memory: 'Sells tea', version: 1, isLatest: false },
          {
            id: 'a2',
            memory: 'Sells coffee',
            rootMemoryId: 'a1',
            memoryRelations: { a1: 'updates' },
          },
          { id: 'b', memory: 'Roasts', isStatic: true, memoryRelations: { a2: 'derives' } },
          { id: 'f1', memory: 'Owes money', version: 1, isLatest: false },
          { id: 'f2', memory: 'Owes more', rootMemoryId: 'f1', isForgotten: true },
        ].map((entry) => ({ isLatest: true, ...camelDates, ...entry })),
      },
    ],
  },
  'genesys.json': {
    'me@example.com': {
      nodes: Object.fromEntries(
        [
          { id: 'n1', status: 'core', content_full: 'Runs a café', pinned: true, category: 'work' },
          { id: 'n2', status: 'dormant', content_full: null, source_session: 's1' },
          { id: 'n3', status: 'pruned' },
        ].map((node) => [
          node.id,
          { content_summary: 'Was a baker', created_at, embedding: [0.123], ...node },
        ]),
      ),
      edges: ['supersedes', 'caused_by', 'derived_from'].map((type) => ({
        source_id: 'n1',
        target_id: 'n2',
        type,
        weight: 0.5,
      })),
    },
  },
};

export function written(name, content = EXPORTS[name]) {
  return name.endsWith('.jsonl') ? jsonLines(...content) : json(content);
}
