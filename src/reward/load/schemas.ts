import * as z from "zod/mini";

const name = z.string().check(z.minLength(1));
const positive = z.number().check(z.positive());
const side = z.nullable(z.number());
const version = z.optional(z.literal(1, { error: "1, the newest format that this release reads" }));

const node = z.strictObject({
  weight: positive,
  requires: z.optional(z.array(name)),
  checks: z.optional(z.array(name)),
  description: z.optional(z.string()),
});

const nodes = z.record(z.string(), node);
const $schema = z.optional(z.string());
const contractBody = { $schema, version, name: z.optional(z.string()), description: z.optional(z.string()) };

export const contractSchema = z.strictObject({ ...contractBody, nodes });
const contracts = z.record(z.string(), z.union([name, contractSchema], { error: "a contract or the path of one" }));

/** A contract file may also hold one contract for each task or family. */
export const contractFileSchema = z.strictObject({
  ...contractBody,
  nodes: z.optional(nodes),
  contracts: z.optional(contracts),
});

export const divisorMapSchema = z.record(z.string(), positive);

export const divisorsSchema = z.strictObject({
  $schema,
  version,
  fallback: z.optional(positive),
  quantile: z.optional(z.number()),
  recalibrated: z.optional(z.boolean()),
  divisors: divisorMapSchema,
  samples: z.optional(z.record(z.string(), z.number())),
});

const hygieneEntrySchema = z.union(
  [name, z.strictObject({ task: z.optional(z.union([z.string(), z.number()])), name })],
  {
    error: "a glob, or {task, name}",
  },
);

export const specSchema = z.strictObject({
  $schema,
  version,
  name: z.optional(name),
  description: z.optional(z.string()),
  extends: z.optional(name),
  aggregation: z.optional(z.literal("weighted_sum")),
  hygiene: z.optional(z.array(hygieneEntrySchema)),
  divisors: z.optional(
    z.union([name, z.record(z.string(), z.unknown())], { error: "a path, or a map of family to divisor" }),
  ),
  contract: z.optional(z.union([name, contractFileSchema], { error: "a contract or the path of one" })),
  contracts: z.optional(contracts),
  components: z.optional(
    z.array(
      z.strictObject({
        type: z.optional(name),
        name: z.optional(name),
        weight: z.optional(z.number()),
        clip: z.optional(z.nullable(z.tuple([side, side], { error: "[low, high], with null for an open side" }))),
        gate: z.optional(z.nullable(name)),
        params: z.optional(z.nullable(z.record(z.string(), z.unknown()))),
      }),
    ),
  ),
});

export type SpecDocument = z.input<typeof specSchema>;
export type ContractDocument = z.input<typeof contractFileSchema>;
export type DivisorsDocument = z.input<typeof divisorsSchema>;
