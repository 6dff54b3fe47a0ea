// Installs packages without compiling, so that CI can lint while it compiles.
import { hasDependencies, installDependencies } from './setup/dependencies.mjs';

if (!hasDependencies()) await installDependencies();
