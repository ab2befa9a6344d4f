// How a table's cells are written, sorted and exported, and where a chart's rows lie.
import assert from "node:assert/strict";
import { test } from "node:test";
import { axisOf } from "../../../widget/web/frame/displays/axis.js";
import { csv, sortedBy } from "../../../widget/web/frame/displays/cells.js";
import { describeColumn } from "../../../widget/web/frame/displays/columns.js";
import { widened } from "../../../widget/web/frame/displays/series.js";

process.env.TZ = "America/New_York";

function written(heading, cells, locale = "en") {
  const { write } = describeColumn(heading, cells, { locale });
  return cells.map((cell) => write(cell).replace(/\s/g, " "));
}

test("quantities are grouped, and keep their digits", () => {
  assert.deepEqual(written("x", [108627.54, 5000, 0.007, 0.1 + 0.2, 1e-9]), [
    ...["108,627.54", "5,000", "0.007", "0.3", "1e-9"],
  ]);
  assert.deepEqual(written("x", ["1234.50", "12345678901234567890.1"], "de"), [
    ...["1.234,50", "12.345.678.901.234.567.890,1"],
  ]);
  for (const heading of ["Total", "order_count", "unitsSold", "Sales per year", "Number of seats"])
    assert.deepEqual(written(heading, [108627]), ["108,627"], heading);
});

test("ids, years and codes stay as they are", () => {
  const headings = [
    "id",
    "Order",
    "Jahr",
    "Year",
    "sales_id",
    "Stock number",
    "Budget year",
    "PLZ",
  ];
  for (const heading of headings)
    assert.deepEqual(written(heading, [2025, "108627"]), ["2025", "108627"], heading);
  assert.deepEqual(written("Version", ["2024.10"], "de"), ["2024.10"]);
  assert.deepEqual(written("Total", ["001234"]), ["001234"]);
  assert.deepEqual(written("Preis", ["1.249", "89,90"], "de"), ["1.249", "89,90"]);
});

test("a day is the same day everywhere, and only a time with a zone moves", () => {
  assert.deepEqual(written("x", ["2026-01-31", "2026-02-01T00:00:00", "2026-02-30"], "de"), [
    ...["31.01.2026", "01.02.2026", "2026-02-30"],
  ]);
  assert.deepEqual(written("x", ["2026-03-08 02:30", "2026-01-31T00:00:00+01:00"]), [
    ...["Mar 8, 2026, 2:30 AM", "Jan 30, 2026, 6:00 PM"],
  ]);
});

for (const ordered of [
  ["-3,50 €", "5,00 €", "89,90 €", "1.249,00 €"],
  ["950 €", "1.249 €", "12.000 €"],
  ["89,90", "950", "1.249", "1.249,50"],
  ["0.125", "1.249", "950"],
  ["1.249 kg", "2.5 kg", "950 kg", "unknown"],
  ["($1,200.00)", "-$5.00", "$-2.00", "$20", "$1,000"],
  ["−7,5 %", "2,25 %", "10 %"],
  ["89,90\u00a0zł", "1\u202f249,00\u00a0zł"],
  ["CHF 89.90", "CHF 950.–", "CHF 1’249.00"],
  ["R$ 89,90", "R$ 1.249,00"],
  ["kr. 89,90", "kr. 1.249,00"],
  ["₹99,999.00", "₹1,00,000.00"],
  ["980円", "1,200円"],
  ["٨٩٫٩٠ €", "١٬٢٤٩٫٠٠ €"],
  ["v1.9", "v1.10"],
  ["Apple", "Room 5", "Zoo"],
  ["2025-12-31", "2026-01-01T09:00:00+09:00", "2026-01-01T01:00:00Z", "soon"],
]) {
  test(`sorts ${ordered.join(" < ")}`, async () => {
    const rows = ordered.toReversed().map((cell) => [cell]);
    assert.deepEqual((await sortedBy(rows, 0, 1)).flat(), ordered);
  });
}

test("a number is no formula, and a formula is no number", async () => {
  const saved = async (cell) => (await csv(["a"], [[cell]]))[2].text();
  for (const cell of ["-1,234.56", "-1.234,56 €", "-$5", "+12%", "-1 234,5 kr", "-5e-7"])
    assert.equal((await saved(cell)).replace(/["\r\n]/g, ""), cell);
  for (const cell of ["-1+1", "-A1", "-R1", "-USD1", "-A$1", "-1,2+cmd|x", "\t-5", "=5", "-5;=1"])
    assert.match(await saved(cell), /^"?'/, cell);
});

test("dates, months and numbers are to scale, except under bars", () => {
  const share = (type, xs) => {
    const [first, second, last] = axisOf({ type, rows: xs.map((x) => [x, 1]) }, String).places;
    return (second - first) / (last - first);
  };
  const days = ["2026-01-01", "2026-01-08", "2026-12-31"];
  assert.equal(share("line", days), 7 / 364);
  assert.equal(share("scatter", days), 7 / 364);
  assert.equal(share("line", ["2026-01", "2026-02", "2027-01"]), 31 / 365);
  assert.equal(share("line", ["0.5", "1.5", "10.5", null]), 0.1);
  assert.equal(share("bar", days), 0.5);
  assert.equal(share("line", ["May", "June", "December"]), 0.5);
});

test("rows in long form get a column for each series, and lose nothing", () => {
  const rows = [
    ["2026-01", 1, "tea"],
    ["2026-03", 2, "tea"],
    ["2026-02", 3, "pots"],
    ["2026-03", 4, "pots"],
    ["2026-03", 5, "pots"],
  ];
  const wide = widened({ x: "month", y: ["total"], series: "item", rows });
  assert.deepEqual(wide.columns, ["month", "tea", "pots"]);
  assert.deepEqual(wide.rows, [
    ["2026-01", 1, null],
    ["2026-02", null, 3],
    ["2026-03", 2, 4],
    ["2026-03", null, 5],
  ]);
});
