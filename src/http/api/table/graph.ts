import { linkPages, unlinkPages } from '../../../graph/link-pages.ts';
import { mergePages } from '../../../graph/merge-pages.ts';
import { graphOverview } from '../../../graph/overview.ts';
import { listPinned, pinPage } from '../../../graph/pins.ts';
import { explainPage } from '../../../graph/retention/explain.ts';
import { archiveFaded, listFaded, setAutoArchive } from '../../../graph/retention/faded.ts';
import { listPairs } from '../../../graph/similarity/tidy.ts';
import { traverse } from '../../../graph/traverse.ts';
import { route } from '../route.ts';

export const GRAPH_ROUTES = [
  route('GET /graph', graphOverview, 'List the best-connected pages, and the links among them'),
  route('GET /page/links', traverse, 'Follow the links to and from a page'),
  route('POST /page/links', linkPages, 'Link a page to another, or supersede that one'),
  route('DELETE /page/links', unlinkPages, "Remove a page's typed links to another"),
  route('POST /page/merge', mergePages, "Add a page's text to another, and archive it"),
  route('POST /page/pin', pinPage, 'Pin or unpin a page'),
  route('GET /page/retention', explainPage, "Explain a page's retention score"),
  route('GET /pinned', listPinned, 'List pinned pages'),
  route('GET /pairs', listPairs, 'List pairs of similar or conflicting pages'),
  route('GET /faded', listFaded, 'List faded pages'),
  route('POST /faded/archive', archiveFaded, "Archive a bucket's faded pages"),
  route('PUT /partitions/{name}/auto-archive', setAutoArchive, 'Archive faded pages every hour'),
] as const;
