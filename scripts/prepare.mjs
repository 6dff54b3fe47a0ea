// npm runs this after an install in this folder, and before packing or installing from git, which need `dist`.
import { hasDependencies } from './setup/dependencies.mjs';
import { setUp } from './setup/index.mjs';

// An install that our own set-up began is followed by a build anyway; one that omitted the compiler cannot be.
if (!process.env.TOOLDROP_IS_SETTING_UP && hasDependencies()) await setUp();
