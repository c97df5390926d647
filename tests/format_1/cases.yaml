format: 1
tools:
  - get_weather
  - {name: refund, parameters: {type: object, properties: {cents: {type: integer}}}, side_effects: true, latency_ms: 50}
cases:
  - id: rain-refund
    prompt: Refund 750 cents if it rains in Zürich or Tokyo.
    steps:
      - {id: a, tool: get_weather, args: {city: Zurich}}
      - {id: b, tool: get_weather, args: {city: Tokyo}, result: {city: Tokyo}}
      - {tool: refund, args: {cents: {$number: 750}}, after: [a, b], returns: {ok: true}}
    answer: [{$pair: [Zurich, rain]}]
