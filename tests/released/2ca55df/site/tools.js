window.heard = [];
window.paid = 0;
Pagehand.on("call", ({ name, state }) => heard.push(`${name} ${state}`));
Pagehand.init({
  apiKey: "shop",
  tools: [
    {
      name: "get_cart",
      description: "Return the cart.",
      displayName: "Reading the cart",
      readOnly: true,
      execute: () => ({ items: 2 }),
      category: "a key of the site's own",
    },
  ],
});
Pagehand.getInstance("shop").registerTool({
  name: "pay",
  description: "Pay for the cart.",
  parameters: { type: "object", properties: { sum: { type: "number" } }, required: ["sum"] },
  confirm: "Pay {sum}?",
  handler: ({ sum }, call) => {
    call.progress("Paying");
    window.paid++;
    return { paid: sum };
  },
});
