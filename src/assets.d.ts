// The build inlines these files, so the bundle needs nothing beside it.
declare module "*.yaml" {
  const text: string;
  export default text;
}

declare module "*.wasm" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
