// Look up an English template in the page's catalogue, and then fill its {name} fields.
// The build sets the catalogue of a Chinese page from book/zh/shared.po. An English page has none.
/* exported translate */
function translate(template, values = {}) {
  const translation = translate.catalogue.get(template) ?? template;
  return translation.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}
translate.catalogue = new Map();
