const DOORS = '^src/(cli|http|mcp|oauth|web)/';
const HOST = '^src/host/';
const FEATURES =
  '^src/(memory|search|graph|consolidation|profile|people|portability|connections|custody|integrity)/';

const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

/** Imports point downwards only: docs/architecture.md draws the layers. */
export default {
  forbidden: [
    forbid('no-cycles', {}, { circular: true }),
    forbid('host-knows-no-door', { path: HOST }, { path: DOORS }),
    forbid('features-look-down', { path: FEATURES }, { path: [DOORS, HOST] }),
    forbid('access-looks-down', { path: '^src/access/' }, { path: [DOORS, HOST, FEATURES] }),
    forbid(
      'store-looks-down',
      { path: '^src/store/' },
      { path: '^src/', pathNot: '^src/(store|keys|pcp)/' },
    ),
    forbid(
      'keys-look-down',
      { path: '^src/keys/' },
      { path: '^src/', pathNot: '^src/(keys|pcp)/' },
    ),
    forbid(
      'remote-looks-down',
      { path: '^src/remote/' },
      { path: '^src/', pathNot: '^src/(remote|pcp)/' },
    ),
    forbid(
      'conformance-sees-servers-from-outside',
      { path: '^src/conformance/' },
      { path: '^src/', pathNot: '^src/(conformance|pcp)/' },
    ),
    forbid('pcp-stands-alone', { path: '^src/pcp/' }, { path: '^src/', pathNot: '^src/pcp/' }),
    forbid('pcp-does-no-io', { path: '^src/pcp/' }, { dependencyTypes: ['core'] }),
    forbid(
      'only-store-writes-sql',
      { path: '^src/', pathNot: '^src/store/' },
      { path: 'node_modules/(@types/)?(kysely|pg|better-sqlite3)' },
    ),
    forbid(
      'dashboard-takes-only-types-from-the-server',
      { path: '^dashboard/' },
      { path: '^src/', dependencyTypesNot: ['type-only'] },
    ),
    forbid(
      'dashboard-features-stand-apart',
      { path: '^dashboard/src/features/([^/]+)/' },
      { path: '^dashboard/src/(app|features)/', pathNot: '^dashboard/src/features/$1/' },
    ),
    forbid(
      'dashboard-shared-looks-down',
      { path: '^dashboard/src/shared/' },
      { path: '^dashboard/src/(app|features)/' },
    ),
    forbid(
      'dashboard-foundation-looks-down',
      { path: '^dashboard/src/(ui|api|words)/' },
      { path: '^dashboard/src/(app|features|shared)/' },
    ),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'node', 'default'],
    },
  },
};
