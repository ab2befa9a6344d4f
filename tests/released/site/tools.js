window.paid = 0;
Pagehand.registerTool({
  name: "get_stock",
  description: "Count the stock.",
  parameters: { type: "object", properties: { sku: { type: "string" } }, required: ["sku"] },
  label: "Counting",
  readOnly: true,
  handler: ({ sku }, call) => {
    call.show(Pagehand.Table([{ Item: sku, Shelf: "Gang 12 – oben" }]));
    return { [sku]: 3 };
  },
});
Pagehand.registerTool({
  name: "pay",
  description: "Pay for the cart.",
  parameters: { type: "object", properties: { sum: { type: "number" } }, required: ["sum"] },
  confirm: "Pay {sum}?",
  handler: ({ sum }) => {
    window.paid++;
    return { paid: sum };
  },
});
