import assert from "node:assert/strict";
import { test } from "node:test";
import { isAmong } from "../../../widget/web/protocol/origins.js";

const ALLOWED = ["https://shop.example", "https://*.mall.example", "http://localhost:8000"];

for (const origin of [
  "https://shop.example",
  "http://localhost:8000",
  "https://a.mall.example",
  "https://a.b.mall.example",
]) {
  test(`${origin} is allowed`, () => assert.equal(isAmong(origin, ALLOWED), true));
}

for (const [origin, reason] of [
  ["http://shop.example", "another scheme"],
  ["http://a.mall.example", "another scheme under a wildcard"],
  ["http://localhost:8001", "another port"],
  ["https://a.mall.example:8443", "another port under a wildcard"],
  ["https://a.shop.example", "a subdomain with no wildcard"],
  ["https://mall.example", "the wildcard's own domain"],
  ["https://small.example", "a name that only ends alike"],
  ["https://other.example/.mall.example", "a path that ends alike"],
  ["https://other.example?.mall.example", "a query that ends alike"],
  ["null", "an opaque origin"],
]) {
  test(`${reason} is refused`, () => assert.equal(isAmong(origin, ALLOWED), false));
}
