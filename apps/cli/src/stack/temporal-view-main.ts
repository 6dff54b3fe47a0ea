// The service `temporal-ui` of docker-compose.yml. Its argument is the address of Temporal's own UI.
import { serveTemporalView, USUAL_VIEW_PORT } from './temporal-view.js';

await serveTemporalView(process.argv[2]!, '0.0.0.0', USUAL_VIEW_PORT);
