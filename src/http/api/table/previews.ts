import { readPage } from '../../../memory/read-page.ts';
import { previewOf } from '../../../people/grant-preview.ts';
import { getProfile } from '../../../profile/get-profile.ts';
import { searchMemory } from '../../../search/find-pages.ts';
import { listMemory } from '../../../search/list-pages.ts';
import { route } from '../route.ts';

export const PREVIEW_ROUTES = [
  route('GET /grants/{grant}/pages', previewOf(listMemory), 'List the pages that a grant sees'),
  route('POST /grants/{grant}/search', previewOf(searchMemory), 'Search as a grant would'),
  route('GET /grants/{grant}/page', previewOf(readPage), 'Read a page as a grant would'),
  route('GET /grants/{grant}/profile', previewOf(getProfile), 'Read the profile as a grant would'),
];
