import { connectionOfScope } from '../../pcp/connections.ts';
import { UNDO_DAYS } from '../../pcp/limits.ts';
import { missingBase } from '../../pcp/scopes.ts';

export interface ScopeWording {
  title: string;
  detail: string;
  isSensitive?: boolean;
}

/** In the order in which the consent screen lists them. */
const WORDING: Readonly<Record<string, ScopeWording>> = {
  'memory:read': {
    title: 'Search and read your memory',
    detail: 'Every page that is not marked sensitive.',
  },
  'memory:write': { title: 'Save to your memory', detail: 'Add pages and edit them.' },
  'ext.page:write': {
    title: 'Save conversations; move, delete and restore pages',
    detail: `A deleted page can be brought back for ${UNDO_DAYS} days.`,
  },
  'memory:propose': {
    title: 'Propose pages and edits',
    detail: 'They take effect only once a reviewer approves them.',
  },
  'memory:review': {
    title: 'Approve and reject proposals',
    detail: 'Decide in your name, also on what it has proposed itself.',
  },
  'ext.bucket:write': {
    title: 'Create buckets',
    detail: 'Works only if it has all buckets and its changes need no review.',
  },
  'profile.core:read': {
    title: 'Read your profile',
    detail: 'Your name, languages and how you like to be answered.',
  },
  'profile.core:write': {
    title: 'Change your profile',
    detail: 'That includes the standing instructions that every assistant reads.',
  },
  'profile.team:read': {
    title: 'Read the team’s profile',
    detail: 'Its name, purpose, members and standing instructions.',
  },
  'profile.team:write': {
    title: 'Change the team’s profile',
    detail: 'That includes the standing instructions that every member’s assistant reads.',
  },
  'audit:read': {
    title: 'Read the access log',
    detail: 'Which app did what and when, without any content.',
  },
  'memory.sensitive:read': {
    title: 'Read sensitive pages',
    detail: 'Pages that are hidden from other apps.',
    isSensitive: true,
  },
  'memory.sensitive:write': {
    title: 'Change sensitive pages',
    detail: 'Edit them, and mark or unmark a page as sensitive.',
    isSensitive: true,
  },
  'profile.health:read': {
    title: 'Read your health profile',
    detail: 'Conditions, medications, allergies, providers and insurance.',
    isSensitive: true,
  },
  'profile.health:write': {
    title: 'Change your health profile',
    detail: 'Add, correct or remove health details.',
    isSensitive: true,
  },
  'export:read': {
    title: 'Export',
    detail: 'Make a link that downloads everything that it may read.',
    isSensitive: true,
  },
  'erase:write': {
    title: 'Erase data for good',
    detail: 'Erasing cannot be undone.',
    isSensitive: true,
  },
};

/** Any other grantable scope belongs to a connection or a profile namespace that the owner added. */
export function wordingOf(scope: string): ScopeWording {
  const connection = connectionOfScope(scope);
  if (connection) {
    return connectionWording(connection, scope.endsWith(':read'));
  }
  return (
    WORDING[scope] ?? {
      title: `${scope.endsWith(':read') ? 'Read' : 'Change'} your ${namespaceOf(scope)} profile`,
      detail: 'A section that was added to your profile.',
      isSensitive: true,
    }
  );
}

function connectionWording(id: string, onlyReads: boolean): ScopeWording {
  return onlyReads
    ? {
        title: `Read from “${id}”`,
        detail: 'A connected folder or service. Buckets and sensitive marks do not limit it.',
      }
    : {
        title: `Make changes in “${id}”`,
        detail: 'Write, send or delete there, as its approved tools allow. Holdall cannot undo it.',
        isSensitive: true,
      };
}

export function inReadingOrder(scopes: readonly string[]): string[] {
  const standard = Object.keys(WORDING).filter((scope) => scopes.includes(scope));
  return [...standard, ...scopes.filter((scope) => !standard.includes(scope))];
}

/** The title of the scope without which `scope` is not granted, if there is one. */
export function titleOfBase(scope: string): string | undefined {
  const base = missingBase(scope, []);
  return base && wordingOf(base).title;
}

/** The sensitive categories of which the client asks for no part (PCP §3.6 item 4). */
export function sensitiveNotRequested(
  requested: readonly string[],
  others: readonly string[],
): string[] {
  const asked = requested.map(categoryOf);
  const unasked = others
    .filter((scope) => /^(memory|profile)\./.test(scope) && wordingOf(scope).isSensitive)
    .map(categoryOf)
    .filter((category) => !asked.includes(category));
  return [...new Set(unasked)];
}

function categoryOf(scope: string): string {
  return scope.startsWith('memory.sensitive:')
    ? 'sensitive pages'
    : `your ${namespaceOf(scope)} profile`;
}

function namespaceOf(scope: string): string {
  return scope.replace(/^profile\.|:\w+$/g, '');
}
