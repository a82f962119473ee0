import { expect, test } from "vitest";
import { jsonSchemas } from "../../scripts/json-schemas.js";

const schemas = new Map(jsonSchemas());
const parsed = (name) => JSON.parse(schemas.get(name));

test.each([...schemas])("schemas/%s is current (npm run schemas rewrites it)", async (name, text) => {
  await expect(text).toMatchFileSnapshot(`../../schemas/${name}`);
});

test("a spec's schema offers component types and their params, and leaves room for plugins", () => {
  const { properties, allOf } = parsed("spec.json").properties.components.items;
  expect(properties.type.anyOf).toContainEqual(expect.objectContaining({ const: "tool_cost" }));
  expect(properties.type.anyOf.at(-1)).toEqual({ type: "string", minLength: 1 });
  const toolCost = allOf.find((rule) => rule.if.properties.type.const === "tool_cost");
  expect(Object.keys(toolCost.then.properties.params.properties)).toEqual(["per_call", "cap"]);
});

test("a config's schema describes flags and metrics, and has no key that loads code", () => {
  const { properties } = parsed("config.json");
  expect(properties.threshold.description).toContain("high-scoring");
  expect(properties.max.anyOf[0].properties.inversions.description).toContain("failure scores higher");
  expect(properties).not.toHaveProperty("plugin");
});
