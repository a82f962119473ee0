import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import asc from "assemblyscript/asc";

const script = fileURLToPath(import.meta.url);
const root = dirname(dirname(script));
const output = join(root, "build", "scanner.wasm");

const options = [
  ...["--optimizeLevel", "3", "--shrinkLevel", "0", "--noAssert"],
  ...["--runtime", "stub", "--enable", "simd", "--use", "abort="],
  // DEBUG_BUILD=1 keeps the names, for profiles.
  ...(process.env.DEBUG_BUILD ? ["--debug"] : []),
  // 6 MiB, so that an ordinary log never makes the memory grow, up to 2 GiB, so that addresses stay positive.
  ...["--initialMemory", "96", "--maximumMemory", "32767"],
];

/** Compiles src/read/json/assembly to build/scanner.wasm. */
export async function buildScanner() {
  const { error, stderr } = await asc.main(
    ["src/read/json/assembly/records.ts", "--baseDir", root, "--outFile", output, ...options],
    { readFile: readSource, writeFile: writeWhole },
  );
  if (error) throw new Error(`The scanner did not compile:\n${stderr}`, { cause: error });
}

// A decorator on a function is not valid TypeScript, so the sources keep it in a comment that Biome can parse.
async function readSource(name, folder) {
  const text = await readFile(resolve(folder, name), "utf8").catch(() => null);
  return text?.replaceAll("// @inline", "@inline") ?? null;
}

async function writeWhole(path, bytes) {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(`${path}.${process.pid}`, bytes);
  await rename(`${path}.${process.pid}`, path);
}

if (process.argv[1] === script) await buildScanner();
