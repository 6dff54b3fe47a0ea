export * from './errors.js';
export * from './remedy.js';
export * from './types.js';

export { parseJson } from './json/parse.js';
export { parseYaml } from './json/yaml.js';
export { textOfFile } from './file-text.js';
export { type HeaderLink, linksInHeader, nextInHeader } from './reading/link-header.js';
export { pathKey } from './json/path-syntax.js';
export { readPath } from './json/path.js';
export { compileUntil } from './json/until.js';
export { compilePattern, escapePattern, type Pattern } from './pattern.js';

export { decodeForm, encodeForm } from './templates/form-encoding.js';
export {
  compileHeader,
  compileJson,
  compileLacking,
  compileParameters,
  compileText,
  compileWhen,
} from './templates/render.js';
export { joinQuery, queryOf, splitQuery, type WrittenPair, percentDecoded } from './query.js';
export { compileSelector } from './templates/selector.js';
export { storedTexts } from './templates/stored-texts.js';
export { escapeTemplate, type Render, type Scope, NO_SCOPE } from './templates/template.js';
export { UnprovedSpelling } from './templates/spellings.js';
export { filterOf } from './templates/value-filters.js';
export { compileUrl } from './templates/url.js';

export { type ExportFormat, isSaidToBeWorkbook } from './exports/format.js';
export { workbookAsJson } from './exports/xlsx.js';
export { XML_MARKUP, XML_TEXT } from './exports/xml.js';

export { shownIn } from './html/control.js';
export { formFields, formOf } from './html/form.js';
export { imageAddress } from './html/image.js';
export { isElement, isTextNode } from './html/nodes.js';
export { rankOf } from './html/nth.js';
export { sectionUnder } from './html/section.js';
export { isDisabled, lineage, parentOf, selectAll } from './html/select.js';
export { tableCells } from './html/table.js';
export { isShown, linesOf, textOf, tooltipOf } from './html/text.js';
export { compileCondition } from './reading/conditions.js';
export { embeddedJson } from './reading/embedded.js';
export { compileField, type ReadField, readerOf } from './reading/field.js';
export { unitOf } from './transforms/number.js';
export { findElements, withTextBetween } from './reading/locate.js';
export { LINKED_DATA_BLOCKS, linkedDataOf, plainValue, propertyOf, typesOf } from './reading/linked-data.js';
export { type Onward, onwardControls } from './reading/numbering.js';
export { Page, type PageInit, type Place } from './reading/page.js';
export { formSubmission, type FormSubmission, nextAddress } from './reading/paging.js';
export { compileNeighbourCount, isPositional } from './reading/position.js';
export { placesOf } from './reading/places.js';
export { TwoReadings } from './reading/rivals.js';
export { type Cells, compileRows, type RowCollector } from './reading/rows.js';
export { isLocale, languagesWithMonth, monthIn } from './transforms/months.js';
export { applyTransforms } from './transforms/transforms.js';

export { canonical, diffRecipes, type StepChange } from './diff.js';
export { parseRecipe, parseToolDefinition, parseToolFile } from './validation/parse.js';
export { parseProposedReader } from './validation/proposed-reader.js';
export { recipeComponents } from './schema/components.js';
export { recipeJsonSchema } from './schema/recipe.js';
export { memoize, memoizeWeakly } from './memoize.js';
export { withSpelledOutRead } from './spelled-out.js';
export { downloads, FILE_INPUT, FILE_RESULT, fileInputsOf, movesFiles } from './files.js';
export { collapse, isObject, own } from './values.js';
export { RECEIPT } from './receipt.js';
export { FRAME_DOCUMENT } from './html/enclosures.js';
export { DISGUISE } from './html/parse.js';

export { parseChainFile } from './chains/parse.js';
export { isChainFile } from './validation/shape.js';
export { planChain } from './chains/plan.js';
export { propertiesIn, requiredIn, typesIn } from './chains/schemas.js';
export { compileStepInput, type StepInput } from './chains/step-input.js';
export * from './chains/types.js';
