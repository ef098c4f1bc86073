// Prints what the golden program prints, from its WebAssembly build.
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const hex = (index) => BigInt.asUintN(64, instance.exports.golden_hash(index)).toString(16).padStart(16, "0");
console.log(hex(0), hex(1));
