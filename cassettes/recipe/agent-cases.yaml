# What the users of examples/openai_chat.py ask, for the demo's audit.
name: example-agent
tools:
  - {name: get_weather}
anchors:
  - &bengaluru {tool: get_weather, args: {city: Bengaluru}}
  - &tokyo {tool: get_weather, args: {city: Tokyo}}
  - &zurich {tool: get_weather, args: {city: Zurich}}
cases:
  - {id: one-city, prompt: "Do I need an umbrella in Zurich?", steps: [*zurich]}
  - {id: two-cities, prompt: "Is it warmer in Tokyo or in Zurich?", steps: [*tokyo, *zurich]}
  - {id: offices, prompt: "Weather at our offices in Bengaluru, Tokyo and Zurich?", steps: [*bengaluru, *tokyo, *zurich]}
  - {id: packing, prompt: "I fly from Zurich to Bengaluru today. What do I wear at each end?", steps: [*zurich, *bengaluru]}
  - {id: greeting, prompt: "What can you do?", steps: []}
  - id: follow-up
    prompt: How warm is Bengaluru?
    steps: [*bengaluru]
    then: [{prompt: "And Tokyo and Zurich?", steps: [*tokyo, *zurich]}]
  - id: one-at-a-time
    prompt: Is it sunny in Tokyo?
    steps: [*tokyo]
    then: [{prompt: "What about Zurich?", steps: [*zurich]}]
  - {id: driest, prompt: "Where is it dry: Tokyo, Zurich or Bengaluru?", steps: [*tokyo, *zurich, *bengaluru]}
