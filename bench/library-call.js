// The smallest program that uses the library: node bench/library-call.js INPUT
import { score } from "../dist/index.js";

const report = await score({ inputs: [process.argv[2]], spec: "spr" });
console.log(JSON.stringify(report.metrics));
