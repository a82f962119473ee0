import { Document, Scalar, visit } from "yaml";
import { inertJson, inertText } from "./inert.js";

/** YAML that reads back the same, with text from logs quoted and escaped wherever it is not inert. */
export function renderYaml(value: unknown): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_key, node) {
      if (typeof node.value === "string" && (inertText(node.value) !== node.value || /^\s*::/.test(node.value)))
        node.type = Scalar.QUOTE_DOUBLE;
    },
    Pair(_key, { key, value: below }) {
      if (key instanceof Scalar && (key.value === "clip" || key.value === "requires"))
        Object.assign(below as object, { flow: true });
    },
  });
  return inertJson(document.toString({ lineWidth: 0, doubleQuotedAsJSON: true, flowCollectionPadding: false }));
}
