import { type Command, Option } from 'commander';
import { type Role, TOKEN_FLAGS } from '../../conformance/options.ts';
import { addKeyOptions, type KeyOptions } from '../archive-keys.ts';
import { UsageError } from '../failure.ts';
import { type JsonOption, jsonOption } from '../options.ts';
import { print, printJson, say } from '../output.ts';

const TOKEN_TERMS: Record<Role, string> = {
  main: "the controller's token, with every scope",
  narrow: "the controller's, with only memory:read, memory:write and the profile's read scope",
  writeOnly: "the controller's, with only memory:write, export:read and the profile's read scope",
  member: "another principal's, with memory:read, memory:write and audit:read",
  agent: "an agent's that acts for that member, with memory:read and memory:write",
  other: 'one for the context at --other-url, with memory:read and audit:read',
};

/** Not HOLDALL_TOKEN, which is set for other purposes and must never reach a stranger's server. */
const TOKEN_VARIABLES: Record<Role, string> = {
  main: 'HOLDALL_CHECK_TOKEN',
  narrow: 'HOLDALL_CHECK_NARROW_TOKEN',
  writeOnly: 'HOLDALL_CHECK_WRITE_ONLY_TOKEN',
  member: 'HOLDALL_CHECK_MEMBER_TOKEN',
  agent: 'HOLDALL_CHECK_AGENT_TOKEN',
  other: 'HOLDALL_CHECK_OTHER_TOKEN',
};

function tokenOption(role: Role): Option {
  return new Option(`${TOKEN_FLAGS[role]} <token>`, TOKEN_TERMS[role]).env(TOKEN_VARIABLES[role]);
}

interface Options extends JsonOption, KeyOptions {
  otherUrl?: string;
  also?: string[];
  allowWrites?: boolean;
  interactive?: boolean;
  flood?: boolean;
  archive?: string;
}

export function addConformanceCommand(program: Command): void {
  const command = program
    .command('conformance <url>')
    .description("check any PCP server against PCP's requirements; needs no data folder");
  const tokenOptions = (Object.keys(TOKEN_FLAGS) as Role[]).map(
    (role) => [role, tokenOption(role)] as const,
  );
  for (const [, option] of tokenOptions) {
    command.addOption(option);
  }
  command
    .option('--other-url <url>', "another context's MCP endpoint on the same host")
    .option('--also <origins...>', 'other origins to contact, such as the authorization server')
    .option('--allow-writes', 'write test pages and register a client; for a throwaway context')
    .option('--interactive', 'check OAuth grants, with three approvals in your browser')
    .option('--flood', 'send the OAuth endpoints enough requests to reach their limits')
    .option('--archive <file>', 'an export of the context, to check too');
  addKeyOptions(command)
    .addOption(jsonOption())
    .action((url: string, options: Options) => {
      const tokens = tokenOptions.map(([role, option]) => [
        role,
        command.getOptionValue(option.attributeName())?.trim() || undefined,
      ]);
      return check(url, Object.fromEntries(tokens), options);
    });
}

async function check(url: string, tokens: Partial<Record<Role, string>>, options: Options) {
  const { otherUrl, also, allowWrites, interactive, flood, archive } = options;
  if ((interactive || flood) && !allowWrites) {
    throw new UsageError('--interactive and --flood register a client, so add --allow-writes');
  }
  const { checkServer } = await import('../../conformance/check-server.ts');
  const { examineArchive } = await import('../conformance/examine-archive.ts');
  const { reportText } = await import('../conformance/report-text.ts');
  const report = await checkServer({
    url,
    tokens,
    otherUrl,
    alsoOrigins: also,
    allowWrites,
    flood,
    askPerson: interactive ? (link) => say(`Open this link, and approve:\n${link}\n`) : undefined,
    archive: archive ? await examineArchive(archive, options) : undefined,
  });

  await (options.json ? printJson(report) : print(reportText(report)));
  const failed = report.results.filter(({ status }) => status === 'fail').map(({ id }) => id);
  if (!report.ok) {
    throw new UsageError(
      failed.length > 0
        ? `these requirements are not met: ${failed.join(', ')}. The report says why.`
        : `the run is incomplete: ${report.interruptions.join('; ')}. Try it again.`,
    );
  }
}
