import { followInXml, textOfXml } from '../exports/xml-path.js';
import { parsePath } from '../json/path-syntax.js';
import { follow } from '../json/path.js';
import type { Json, Reader } from '../types.js';
import { embeddedJsonAt } from './embedded.js';
import { linkedValues } from './linked-data.js';
import type { Place } from './page.js';

/** Every value that a reader of JSON reaches. Undefined if the page lacks the document. */
export function compileJsonValues({
  path = '$',
  embedded,
  linked,
  fields,
}: Reader): (place: Place) => Json[] | undefined {
  if (linked !== undefined) return ({ page }) => linkedValues(page, linked);
  const segments = parsePath(path);
  return (place) => {
    const json = documentAt(place, embedded);
    if (json === undefined) return undefined;
    if (!place.page.isXml) return follow(segments, json);
    return fields ? followInXml(segments, json) : followInXml(segments, json).map(textOfXml);
  };
}

export function documentAt(place: Place, embedded: Reader['embedded']): Json | undefined {
  if (embedded) return embeddedJsonAt(place, embedded);
  return place.json === undefined ? place.page.json : place.json;
}
