/** Apart from its caller, because the command's bundle runs as a `vm.Script`, where `import()` does not work. */
export function importModule(url: string): Promise<{ default?: unknown }> {
  return import(url);
}
