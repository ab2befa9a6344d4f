// A tool that shows whatever it is told to. shows.py has the same one.
const { Pagehand } = window;
const numbered = (count) =>
  Array.from({ length: count }, (_, n) => ({ n, name: `Row ${(n * 7919) % count}` }));

function make({ kind, args, options, count, repeat }) {
  const given = count === undefined ? args : [numbered(count)];
  if (repeat) given[1] = given[1].repeat(repeat);
  return kind ? Pagehand[kind](...given, options) : given[0];
}

Pagehand.registerTool({
  name: "show",
  description: "Show things.",
  readOnly: true,
  parameters: { type: "object" },
  async handler({ displays = window.displays, hold }, call) {
    for (const display of displays) call.show(make(display));
    if (hold && !sessionStorage.held) await new Promise(() => (sessionStorage.held = true));
    return "shown";
  },
});
