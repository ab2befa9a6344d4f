/**
 * Embeds a question for article search in the browser. It uses the same model files and the same
 * steps as `articles/search/embedder.py`.
 */

import { Tokenizer } from "@huggingface/tokenizers";
import { env, InferenceSession, Tensor } from "onnxruntime-web/wasm";

/**
 * Downloads the embedding model and starts it.
 * @param {(name: string) => Promise<Response>} get Fetches a file of static/.
 * @param {number} maxTokens
 * @returns {Promise<(text: string) => Promise<number[]>>} A function that returns a text's unit
 *   vector.
 */
export async function loadEmbedder(get, maxTokens) {
  const [runtime, model, vocabulary] = await Promise.all([
    get("onnxruntime.wasm").then((response) => response.arrayBuffer()),
    get("model.onnx").then((response) => response.arrayBuffer()),
    get("tokenizer.json").then((response) => response.json()),
  ]);
  // More threads need headers that a static host does not send.
  env.wasm.numThreads = 1;
  env.wasm.wasmBinary = runtime;
  const session = await InferenceSession.create(model);
  env.wasm.wasmBinary = undefined;
  const tokenize = tokenizer(vocabulary, maxTokens);

  return async (text) => {
    const ids = tokenize(text);
    /** @param {number[]} values */
    const row = (values) =>
      new Tensor("int64", BigInt64Array.from(values, BigInt), [1, ids.length]);
    const outputs = await session.run({
      input_ids: row(ids),
      attention_mask: row(ids.map(() => 1)),
      token_type_ids: row(ids.map(() => 0)),
    });
    const { data, dims } = outputs[session.outputNames[0]];
    const sum = Array(dims[2]).fill(0);
    /** @type {Float32Array} */ (data).forEach(
      (value, index) => (sum[index % sum.length] += value),
    );
    const length = Math.hypot(...sum);
    return sum.map((value) => value / length);
  };
}

/**
 * Returns a function that turns text into at most `maxTokens` token ids.
 * @param {object} vocabulary The content of tokenizer.json.
 * @param {number} maxTokens
 * @returns {(text: string) => number[]}
 */
export function tokenizer(vocabulary, maxTokens) {
  const library = new Tokenizer(vocabulary, {});
  return (text) => {
    // JavaScript would lower-case a word's last sigma as "ς", which the server's tokenizer does
    // not.
    const { ids } = library.encode(text.replaceAll("Σ", "σ"));
    // Cut a long text before its closing token, which the model needs.
    ids.splice(maxTokens - 1, ids.length - maxTokens);
    return ids;
  };
}
