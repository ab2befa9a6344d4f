// Writes FILE.br for each FILE given. Node has Brotli built in, and Python does not.
import { readFile, writeFile } from "node:fs/promises";
import { argv } from "node:process";
import { promisify } from "node:util";
import { brotliCompress, constants } from "node:zlib";

const params = { [constants.BROTLI_PARAM_QUALITY]: 11, [constants.BROTLI_PARAM_LGWIN]: 24 };

// Side by side, since the two largest files take half a minute each.
await Promise.all(
  argv.slice(2).map(async (path) => {
    await writeFile(
      `${path}.br`,
      await promisify(brotliCompress)(await readFile(path), { params }),
    );
  }),
);
