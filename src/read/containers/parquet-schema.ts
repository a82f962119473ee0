import type { SchemaTree } from "hyparquet";
import { isListLike } from "hyparquet/src/schema.js";
import { fields, type Selection, selectionOf } from "../../rollout/selection.js";

/** Leaves out the members of structs that are not selected, since each is stored, and decoded, apart. */
export function pruned(node: SchemaTree, selection: Selection): SchemaTree {
  const { children, element } = node;
  if (typeof selection !== "object" || children.length === 0) return node;
  if (isListLike(node)) {
    const repeated = children[0]!;
    const elements = repeated.children.map((child) => pruned(child, selection));
    return { ...node, children: [{ ...repeated, children: elements }] };
  }
  // A map, a variant or a list of an old layout is told by its members.
  if (element.converted_type || element.logical_type) return node;
  const kept = children.flatMap((child) => {
    const part = selectionOf(selection, child.element.name);
    return part === false ? [] : [pruned(child, part)];
  });
  // Only a member says whether the struct is null, and how long its list is.
  return { ...node, children: kept.length > 0 ? kept : [pruned(children[0]!, fields({}))] };
}

/** The node and all below it. */
export function nodesOf(node: SchemaTree): SchemaTree[] {
  return [node, ...node.children.flatMap(nodesOf)];
}
