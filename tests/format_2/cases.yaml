format: 2
system: You help the customers of a shop.
tools:
  - {name: get_order, parameters: {type: object, properties: {id: {type: string}}, required: [id]}, latency_ms: 50}
  - cancel
cases:
  - id: cancel-two
    history:
      - user: Hello, I am customer C7.
      - calls: [{tool: get_order, args: {id: Z9}, returns: {status: shipped}}]
      - assistant: Hello. How can I help?
    state: {orders: {A1: open, B2: open}}
    prompt: Are A1 and B2 still open?
    plans:
      - [{tool: get_order, args: {id: A1}, returns: {status: open}}, {tool: get_order, args: {id: B2}, returns: {status: open}}]
      - [{tool: get_order, args: {id: "A1,B2"}, returns: {status: open}}]
    answer: [open, {$not: shipped}]
    if_asked: Yes, go on.
    then:
      - prompt: Cancel both.
        steps: [{tool: cancel, args: {id: A1}}, {tool: cancel, args: {id: B2}}]
    end_state: {orders: {A1: cancelled, B2: cancelled}}
    max_turns: 10
