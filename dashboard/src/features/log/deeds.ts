/** What was done: the verb as it is after "tried to", in the past, and what follows it. */
type Deed = readonly [toDo: string, did: string, what: string];

const VERBS = {
  look: ['look at', 'looked at'],
  read: ['read', 'read'],
  search: ['search', 'searched'],
  save: ['save', 'saved'],
  change: ['change', 'changed'],
  add: ['add', 'added'],
  remove: ['remove', 'removed'],
} as const;

/** `#` stands for the entry's pages. The first pattern that matches an action counts. */
const DEEDS: readonly (readonly [RegExp, Deed])[] = [
  [/^preview\./, [...VERBS.look, 'what an assistant sees']],
  [/^(memory_search|search|search_memory|memory_recall)$/, [...VERBS.search, 'the memory']],
  [/^(memory_read|fetch|read_context|resource\.read|memory\.read_original)$/, [...VERBS.read, '#']],
  [
    /^(memory_write|memory\.add|save_memory|memory_store|memory_amend|partition\.copy_in)$/,
    [...VERBS.save, '#'],
  ],
  [/save_conversation$/, [...VERBS.save, 'a conversation']],
  [/^memory_propose$/, ['suggest', 'suggested', '#']],
  [
    /^(page_delete|memory\.delete_by_client|partition\.empty|delete_memory)$/,
    ['delete', 'deleted', '#'],
  ],
  [/^memory\.purge$/, ['delete for good', 'deleted for good', '#']],
  [/^(page_move|memory\.move_many)$/, ['move', 'moved', '#']],
  [/^(page_restore|memory\.undelete_many)$/, ['bring back', 'brought back', '#']],
  [/^(memory\.pin|(un)?pin_memory)$/, ['pin or unpin', 'pinned or unpinned', '#']],
  [/^memory\.(un)?link$/, [...VERBS.change, 'the links of #']],
  [/^memory\.archive_faded$/, ['archive', 'archived', '#']],
  [/^context_brief$/, [...VERBS.read, 'a briefing of the memory']],
  [/^(memory_list|list_items|resource\.)/, [...VERBS.look, 'the list of pages']],
  [/^review_resolve$/, ['decide on', 'decided on', 'a change to #']],
  [/^profile_get$/, [...VERBS.read, 'the profile']],
  [/^profile_update$|^profile\.extension\.(?!list)/, [...VERBS.change, 'the profile']],
  [/^(bucket_create|create_memory_bucket)$/, [...VERBS.add, 'a bucket']],
  [/^partition\.(describe|auto_archive)$/, [...VERBS.change, 'a bucket']],
  [/^partition\.share$/, [...VERBS.change, 'who may use a bucket']],
  [/^partition\.remove$/, [...VERBS.remove, 'a bucket']],
  [/^grant\.(create|allow|approve)/, ['give', 'gave', 'an assistant or a script access']],
  [/^grant\.update$/, [...VERBS.change, 'what an assistant may do']],
  [/^grant\.(revoke|end)/, ['end', 'ended', 'an assistant’s access']],
  [/^grant\.(rotate|refresh|redeem)|^token\./, ['get', 'got', 'a new token']],
  [/^(account|provider)\.sign_in$/, ['sign', 'signed', 'in']],
  [/^account\.(change_password|recover)$/, [...VERBS.change, 'a password']],
  [/^passkey\.add$/, [...VERBS.add, 'a passkey']],
  [/^passkey\.remove$/, [...VERBS.remove, 'a passkey']],
  [/^principal\.(enrol|join)$/, ['join', 'joined', 'this memory']],
  [/^principal\.add$/, [...VERBS.add, 'a member']],
  [/^principal\.invite$/, ['make', 'made', 'an invitation']],
  [/^principal\.remove$/, [...VERBS.remove, 'a member']],
  [/^principal\.(update|delegate|end_delegation|link|unlink)$/, [...VERBS.change, 'a member']],
  [/^context\.create$/, ['create', 'created', 'this memory']],
  [/^context\.offer_transfer$/, ['offer', 'offered', 'control of this memory']],
  [/^context\.transfer$/, ['take', 'took', 'control of this memory']],
  [/^export[._](create|leaver|begin|download)/, ['export', 'exported', 'a copy']],
  [/^import\./, ['import', 'imported', 'a file']],
  [/^erase[._](run|request|complete)$/, ['run or try out', 'ran or tried out', 'an erasure']],
  [/^retention\./, ['clear', 'cleared', 'expired pages']],
  [/^audit/, [...VERBS.look, 'the access log']],
  [/^review_list$/, [...VERBS.look, 'suggested changes']],
  [/^(partition[._]list|get_user_memory_buckets)$/, [...VERBS.look, 'the buckets']],
  [/^(grant\.(list|progress|offer|find)|client\.list)/, [...VERBS.look, 'the assistants']],
  [/^(principal\.(me|list)|context\.show_transfer)$/, [...VERBS.look, 'the members']],
  [
    /^memory\.(status|facets|graph|traverse|explain|list_)/,
    [...VERBS.look, 'an overview of the memory'],
  ],
];

export function deedOf(action: string): Deed {
  const known = DEEDS.find(([pattern]) => pattern.test(action));
  return known?.[1] ?? ['use', 'used', `“${action.replace(/[._]/g, ' ')}”`];
}
