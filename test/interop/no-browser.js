// Loaded ahead of mcp-remote, which starts a program only to open a browser and has no switch
// against it. The test reads the address from its log instead.
import childProcess from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';

const { spawn } = childProcess;
childProcess.spawn = () => spawn(process.execPath, ['--version'], { stdio: 'ignore' });
syncBuiltinESMExports();
