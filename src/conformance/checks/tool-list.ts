import { CONNECTION_ID } from '../../pcp/connections.ts';
import type { Target } from '../client/locate.ts';
import { isStandardTool, type ListedTool } from '../client/tool-shapes.ts';
import type { RequirementId } from '../requirements.ts';
import { check, type Run } from '../run.ts';
import { Inapplicable, needed } from '../stops.ts';

const RESERVED_PARTS = 'profile memory context review partition audit export erase'.split(' ');
const SLOTS = ['doc', 'handoff'];

const partOf = ({ name }: ListedTool) => name.split('_')[0] ?? '';

function requiredTools({ context }: Target): string[] {
  const { profile, features } = context;
  return [
    ...['memory_search', 'memory_read', 'memory_list', 'memory_write'],
    ...['context_brief', 'audit_list'],
    ...(profile === 'none' ? [] : ['profile_get', 'profile_update']),
    ...(features.includes('review') ? ['memory_propose', 'review_list'] : []),
    ...(features.includes('partitions') ? ['partition_list'] : []),
  ];
}

const isOpenWorld = ({ annotations }: ListedTool) => annotations?.openWorldHint === true;

/** Discovery need not list connections, so a tool that is open-world is taken for one of theirs. */
function extensionTools({ main, target }: Run): ListedTool[] {
  const { connections } = target.context;
  return main.tools.filter(
    (tool) =>
      !isStandardTool(tool.name) && !connections.includes(partOf(tool)) && !isOpenWorld(tool),
  );
}

function expectOfAll(
  run: Run,
  id: RequirementId,
  expected: string,
  tools: readonly ListedTool[],
  holds: (tool: ListedTool) => unknown,
): void {
  needed(tools.length > 0, 'needs a --token for which such tools are listed');
  const faulty = tools.filter((tool) => !holds(tool)).map(({ name }) => name);
  run.expect(id, expected, faulty.length === 0, `otherwise in ${faulty.join(', ')}`);
}

function refersOutside(schema: unknown): boolean {
  return /"\$ref":"[^#]/.test(JSON.stringify(schema ?? {}));
}

/** Tried without arguments, and only on tools that could then do no harm if the gate were open. */
async function expectGated(run: Run, id: RequirementId, tools: ListedTool[], stem: string) {
  const harmless = tools.filter(
    ({ annotations, inputSchema }) =>
      annotations?.readOnlyHint === true || [inputSchema.required ?? []].flat().length > 0,
  );
  needed(harmless.length > 0, 'none of these tools is safe to try');
  for (const tool of harmless) {
    const { succeeded, missingScopes, code, summary } = await run.as('narrow').call(tool.name);
    const got = `${summary} from ${tool.name}`;
    if (succeeded || missingScopes || code === 'forbidden') {
      const isOwn = (scope: string) => scope.startsWith(`${stem}.${partOf(tool)}:`);
      const isGated = missingScopes ? missingScopes.some(isOwn) : !succeeded;
      run.expect(id, `each needs its ${stem} scope`, isGated, got);
    } else {
      // The missing arguments may be the cause, whether or not a gate comes after that check.
      run.gap(id, `a call without its scope gave ${got}, which shows no gate`);
    }
  }
}

export const TOOL_LIST_CHECKS = [
  check(['TOOL-01', 'TOOL-04', 'TOOL-05'], (run) => {
    const { tools } = run.main;
    const standard = tools.filter(({ name }) => isStandardTool(name));
    expectOfAll(run, 'TOOL-01', 'names are well formed', tools, ({ name }) =>
      /^[a-z][a-z0-9_]{0,39}$/.test(name),
    );
    for (const member of ['title', 'annotations', 'outputSchema']) {
      expectOfAll(run, 'TOOL-04', `each tool has its ${member}`, tools, (tool) => tool[member]);
    }
    const isClosed = ({ annotations }: ListedTool) => annotations?.openWorldHint === false;
    expectOfAll(run, 'TOOL-04', 'standard tools are not open-world', standard, isClosed);
    const isFlat = ({ inputSchema: { type, oneOf, anyOf, allOf } }: ListedTool) =>
      type === 'object' && !oneOf && !anyOf && !allOf;
    expectOfAll(run, 'TOOL-05', 'input schemas are plain objects', standard, isFlat);
    const isWhole = ({ inputSchema }: ListedTool) => !refersOutside(inputSchema);
    expectOfAll(run, 'TOOL-05', 'input schemas refer to no other file', standard, isWhole);

    // Here, since TOOL-15's own check is set aside where discovery lists no extension.
    if (extensionTools(run).length > 0) {
      const isDeclared = run.target.context.extensions.length > 0;
      run.expect('TOOL-15', 'discovery lists an extension for the other tools', isDeclared);
    }
  }),

  // A tool may be left out for a token that cannot call it, and only a call tells that case apart.
  check(['TOOL-03'], async (run) => {
    for (const name of requiredTools(run.target)) {
      const { main } = run;
      const unlisted = main.listed(name) ? undefined : await main.call(name);
      if (unlisted?.missingScopes || unlisted?.code === 'forbidden') {
        run.gap('TOOL-03', `needs a --token that may call ${name}`);
      } else {
        run.expect('TOOL-03', `${name} is listed`, !unlisted);
      }
    }
  }),

  check(['TOOL-02'], (run) => {
    for (const id of run.target.context.connections) {
      const isFree = CONNECTION_ID.test(id) && ![...RESERVED_PARTS, ...SLOTS].includes(id);
      run.expect('TOOL-02', 'connection ids are well formed and unreserved', isFree, id);
    }
  }),

  check(['TOOL-14'], async (run) => {
    const { connections } = run.target.context;
    const tools = run.main.tools.filter((tool) => connections.includes(partOf(tool)));
    expectOfAll(run, 'TOOL-14', 'connection tools are open-world', tools, isOpenWorld);
    await expectGated(run, 'TOOL-14', tools, 'conn');
  }),

  check(['TOOL-15'], async (run) => {
    const tools = extensionTools(run);
    if (tools.length + run.target.context.extensions.length === 0) {
      throw new Inapplicable('only with extension tools');
    }
    const isOwn = (tool: ListedTool) => !RESERVED_PARTS.includes(partOf(tool));
    expectOfAll(run, 'TOOL-15', 'extension tools keep off the reserved names', tools, isOwn);
    await expectGated(run, 'TOOL-15', tools, 'ext');
  }),
];
