// `tests/sdk/contract/test_templates.py` puts the same cases to Python.
import assert from "node:assert/strict";
import { test } from "node:test";
import { checkTool } from "../../../widget/web/loader/tools.js";
import { fillTemplate } from "../../../widget/web/protocol/templates.js";
import { filled, parameters, unknown } from "../../support/templates.json";

const register = (options) =>
  checkTool({ name: "post", description: "Post.", parameters, handler() {}, ...options });

for (const [template, args, text] of filled) {
  test(`${template} with ${JSON.stringify(args)}`, () => {
    register({ confirm: template, label: template });
    assert.equal(fillTemplate(template, parameters, args), text);
  });
}

for (const field of unknown) {
  test(`${field} is an error at registration`, () => {
    for (const option of ["confirm", "label"]) {
      const namesIt = ({ message }) => message.includes(field);
      assert.throws(() => register({ [option]: `Do ${field}?` }), namesIt);
    }
  });
}
