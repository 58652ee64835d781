import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { toFailure } from '../contract/errors.ts';
import { addChatCommands } from './commands/chat.ts';
import { addCredentialCommands } from './commands/credentials.ts';
import { addServeCommands } from './commands/serve.ts';
import { addSourceTestCommands } from './commands/source-test.ts';
import { addSourceCommands } from './commands/sources.ts';
import { addToolCommands } from './commands/tools.ts';
import { addTrustCommands } from './commands/trust.ts';
import { withNextStep } from './next-step.ts';
import { tell, watchOutput } from './output.ts';

const program = new Command('sourcebay')
  .description(manifest.description)
  .version(manifest.version)
  .option('--workspace <dir>', 'the project folder', '.')
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError('Add --help for usage.')
  .exitOverride();

// Every command imports its working parts when it runs, so that none pays for another's.
const sources = program.command('sources').description('List, add, remove and test sources');
addSourceCommands(sources);
addSourceTestCommands(sources);
addTrustCommands(program);
addCredentialCommands(program);
addToolCommands(program);
addChatCommands(program);
addServeCommands(program);

watchOutput();
program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    const failure = toFailure(error);
    tell(`${withNextStep(failure)} (${failure.code})`);
    process.exitCode = 1;
  }
});
