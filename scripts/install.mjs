// Installs packages without compiling, for the linters and the unit tests, which need no build.
import { hasDependencies, installDependencies } from './setup/dependencies.mjs';

if (!hasDependencies()) await installDependencies();
