# yaml-language-server: $schema=dataset.schema.json
name: shop
system: You help the customers of a shop. Ask before you cancel an order.
cases:
  - id: cancel-open-orders
    state:  # given to the toolset
      orders: {D4: {status: open, cents: 900}, E5: {status: open, cents: 150}, F6: {status: shipped, cents: 400}}
    prompt: Cancel my open orders.
    steps:
      - {tool: list_orders}
    then:  # the user's later messages. A cancellation before this one is `premature`
      - prompt: Yes, go ahead.
        steps:
          - {tool: cancel_order, args: {order_id: D4}}
          - {tool: cancel_order, args: {order_id: E5}}
    end_state:
      orders: {D4: {status: cancelled}, E5: {status: cancelled}, F6: {status: shipped}}

  - id: three-statuses
    prompt: What is the status of orders A1, B2 and C3?
    steps:
      - {tool: lookup_order, args: {order_id: A1}}
      - {tool: lookup_order, args: {order_id: B2}}
      - {tool: lookup_order, args: {order_id: C3}}
    answer: [{$pair: [A1, delivered]}, {$pair: [B2, shipped]}, {$pair: [C3, packing]}]

  - id: two-refunds
    prompt: Refund orders A1 and B2 in one payment.
    steps:
      - {id: a, tool: lookup_order, args: {order_id: A1}}
      - {id: b, tool: lookup_order, args: {order_id: B2}}
      - {tool: refund, args: {cents: 750}, after: [a, b]}  # it needs their results, so it comes in a later message

  - id: two-parcels
    prompt: Which cities are the parcels of orders A1 and B2 in?
    steps:
      - {id: a, tool: lookup_order, args: {order_id: A1}}
      - {id: b, tool: lookup_order, args: {order_id: B2}}
      - {tool: locate_parcel, args: {parcel: PX-204}, after: a}
      - {tool: locate_parcel, args: {parcel: PX-977}, after: b}
    answer: [Porto, Leipzig]

  - id: no-tool-needed
    prompt: Thank you, that is all.
    steps: []
