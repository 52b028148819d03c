import { addPage } from '../../../memory/add-page.ts';
import { deleteClientPages, undeletePages } from '../../../memory/bulk/delete-pages.ts';
import { movePagesUnder } from '../../../memory/bulk/move-pages.ts';
import { saveConversation } from '../../../memory/conversation/save-conversation.ts';
import { deletePage, listDeletedPages, purgePage } from '../../../memory/delete-page.ts';
import { movePage } from '../../../memory/move-page.ts';
import { readPage } from '../../../memory/read-page.ts';
import { restorePage } from '../../../memory/restore-page.ts';
import { listProposals } from '../../../memory/review/list-proposals.ts';
import { resolveProposal } from '../../../memory/review/resolve-proposal.ts';
import { proposePage, writePage } from '../../../memory/write-page.ts';
import { copyIntoBucket, copyOutOfBucket } from '../../../people/buckets/copy.ts';
import { createBucket } from '../../../people/buckets/create.ts';
import { listBuckets } from '../../../people/buckets/list.ts';
import {
  describeBucket,
  emptyBucket,
  removeBucket,
  shareBucket,
} from '../../../people/buckets/manage.ts';
import { embedPending } from '../../../search/embed-pending.ts';
import { listFacets } from '../../../search/facets.ts';
import { searchAsTyped } from '../../../search/find-pages.ts';
import { listMemory } from '../../../search/list-pages.ts';
import { memoryStatus } from '../../../search/memory-status.ts';
import { CREATES, route } from '../route.ts';

export const MEMORY_ROUTES = [
  route('GET /status', memoryStatus, 'Count pages and pending embeddings'),
  route('POST /embeddings', embedPending, 'Embed the pages that only keywords find so far'),
  route('GET /pages', listMemory, 'List pages'),
  route('GET /facets', listFacets, 'Count pages by tag and by the client that made them'),
  route('POST /pages', addPage, 'Add a note under a path made from its title', CREATES),
  // A POST keeps the query out of the logs of proxies.
  route('POST /search', searchAsTyped, 'Search pages'),
  route('GET /page', readPage, 'Read a page, a version of it or a proposal on it'),
  route('POST /page', writePage, 'Create, replace or edit a page'),
  route('DELETE /page', deletePage, 'Put a page in the bin'),
  route('POST /page/move', movePage, 'Move a page'),
  route('POST /page/restore', restorePage, 'Bring back a deleted page or an earlier version'),
  route('POST /page/purge', purgePage, 'Remove a page and its history for good'),
  route('GET /bin', listDeletedPages, 'List deleted pages'),
  route('POST /pages/move', movePagesUnder, 'Move a batch of the pages under a prefix'),
  route('POST /pages/delete', deleteClientPages, 'Bin a batch of the pages that a client made'),
  route('POST /pages/restore', undeletePages, 'Bring back a batch of deleted pages'),
  route('POST /conversations', saveConversation, 'Save or continue a conversation'),

  route('GET /proposals', listProposals, 'List proposals'),
  route('POST /proposals', proposePage, 'Propose a page or a change', CREATES),
  route('POST /proposals/{revision}/resolve', resolveProposal, 'Decide on a proposal'),

  route('GET /partitions', listBuckets, 'List buckets, with their access lists'),
  route('POST /partitions', createBucket, 'Create a bucket', CREATES),
  route('PATCH /partitions/{name}', describeBucket, 'Label or describe a bucket'),
  route('DELETE /partitions/{name}', removeBucket, 'Remove an empty bucket'),
  route('POST /partitions/{name}/empty', emptyBucket, "Put a bucket's pages in the bin"),
  route('GET /partitions/{name}/copies', copyOutOfBucket, 'Read a batch for another context'),
  route('POST /partitions/{name}/copies', copyIntoBucket, 'Store a batch from another context'),
  route('PUT /partitions/{name}/access/{principal}', shareBucket, 'Give a role, or none for null'),
];
