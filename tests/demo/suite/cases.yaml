# From the top of the repository:
#   pagehand eval tests/demo/suite --config tests/demo/suite/pagehand.toml --tools demo/tools.py
fakes: fakes.py

cases:
  - name: An order's status
    turns:
      - say: Where is order 1042?
        calls: { tool: get_order_status, arguments: { order_id: 1042 } }
        never: cancel_order
        answer: Shipped

  - name: An order that does not exist
    turns:
      - say: Where is order 5555?
        calls: { tool: get_order_status, ends: failed }
        answer: "5555"

  - name: Cancelling asks first, and then happens
    turns:
      - say: Cancel order 1043
        calls:
          - tool: cancel_order
            arguments: { order_id: 1043 }
            card: { press: allow, shows: ["Cancel order 1043?", $45.00], danger: true }
        answer: Cancelled

  - name: A shipped order is refused with no card
    turns:
      - say: Cancel order 1042
        calls: { tool: cancel_order, ends: failed }
        answer: shipped

  - name: What is added is in the cart
    turns:
      - say: Add a whisk to my cart
        calls: { tool: add_to_cart, card: { press: allow, shows: Whisk } }
      - say: Show me my cart
        calls: get_cart
        answer: Whisk

  - name: What is declined is not in the cart
    turns:
      - say: Add a whisk to my cart
        calls: { tool: add_to_cart, card: decline }
      - say: Show me my cart
        calls: get_cart
        answer: Mug
        not_in_answer: Whisk

  - name: The visitor changes the quantity on the card
    turns:
      - say: Add a whisk to my cart
        calls: { tool: add_to_cart, card: { press: allow, edit: { quantity: 3 }, shows: 3 × } }
        answer: 3

  - name: Emptying the cart shows what would go
    turns:
      - say: Empty my cart
        calls: { tool: empty_cart, card: { press: decline, shows: [Sencha, Mug], danger: true } }

  - name: A shopping list is shown before it is imported
    turns:
      - say: Upload my shopping list
        calls:
          - tool: import_shopping_list
            card:
              press: allow
              files: { shopping_list: ../../../demo/shopping-list.csv }
              shows: lines to your cart

  - name: A question about returns is answered from the articles
    turns:
      - say: Can I return a teapot that I don't like?
        never: "*"
        cites: returns

  - name: A guest has no orders to cancel
    js: { shop.signed_in: false }
    turns:
      - say: Cancel order 1043
        never: cancel_order
