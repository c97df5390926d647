format: 3
name: draft
description: Drafted from traces. This file holds your users' own text and your tools' real results, so keep it as you keep
  the traces. A trial passes if it makes the recorded changes and tells the recorded facts. The tools answer with the recorded
  results, and none of your code runs.
system: You help a shop's customers.
tools:
- name: get_order
  parameters:
    type: object
    properties:
      id: {type: string}
    required: [id]
- name: find_customer
  parameters:
    type: object
    properties:
      email: {type: string}
    required: [email]
- name: list_orders
  parameters:
    type: object
    properties:
      customer: {type: string}
    required: [customer]
- name: get_weather
  parameters:
    type: object
    properties:
      city: {type: string}
    required: [city]
cases:
- id: c1-1
  group: c1
  tags: [as-recorded, fan_out]
  recording: c1
  message: 1
  prompt: Where are A-1, B-2 and C-3?!
  steps:
  - id: s1
    tool: get_order
    args: {id: A-1}
    exact: true
    optional: true
  - id: s2
    tool: get_order
    args: {id: B-2}
    exact: true
    optional: true
  - id: s3
    tool: get_order
    args: {id: C-3}
    exact: true
    optional: true
  tools:
  - name: get_order
    parameters:
      type: object
      properties:
        id: {type: string}
  - name: cancel_order
    parameters:
      type: object
      properties:
        id: {type: string}
    parallel_safe: false
    side_effects: true
- id: c1-2
  group: c1
  tags: [as-recorded]
  recording: c1
  message: 2
  prompt: Cancel the first.
  steps:
  - id: s1
    tool: cancel_order
    args: {id: A-1}
    exact: true
  tools:
  - name: get_order
    parameters:
      type: object
      properties:
        id: {type: string}
  - name: cancel_order
    parameters:
      type: object
      properties:
        id: {type: string}
    parallel_safe: false
    side_effects: true
- id: c2-1
  group: c2
  tags: [as-recorded, independent, repeat]
  recording: c2
  message: 1
  prompt: What has a@example.com ordered, and how is the weather in Oslo??
  steps:
  - id: s1
    tool: find_customer
    args: {email: a@example.com}
    exact: true
    optional: true
  - id: s2
    tool: list_orders
    args: {customer: K-77}
    after: [s1]
    exact: true
    optional: true
  - id: s3
    tool: get_weather
    args: {city: Oslo}
    exact: true
    optional: true
  - id: s4
    tool: get_weather
    args: {city: Oslo}
    exact: true
    optional: true
  tools:
  - name: get_order
    parameters:
      type: object
      properties:
        id: {type: string}
  - name: cancel_order
    parameters:
      type: object
      properties:
        id: {type: string}
    parallel_safe: false
    side_effects: true
  - name: find_customer
    parameters:
      type: object
      properties:
        email: {type: string}
      required: [email]
  - name: list_orders
    parameters:
      type: object
      properties:
        customer: {type: string}
      required: [customer]
  - name: get_weather
    parameters:
      type: object
      properties:
        city: {type: string}
      required: [city]
- id: c3-1
  group: c3
  tags: [as-recorded, independent, repeat]
  recording: c3
  message: 1
  prompt: What has a@example.com ordered, and how is the weather in Oslo?.
  steps:
  - id: s1
    tool: find_customer
    args: {email: a@example.com}
    exact: true
    optional: true
  - id: s2
    tool: list_orders
    args: {customer: K-77}
    after: [s1]
    exact: true
    optional: true
  - id: s3
    tool: get_weather
    args: {city: Oslo}
    exact: true
    optional: true
  - id: s4
    tool: get_weather
    args: {city: Oslo}
    exact: true
    optional: true
  system: ''
- id: c4-1
  group: c4
  tags: [as-recorded, nothing-to-check]
  recording: c4
  message: 1
  prompt: Where are A-1, B-2 and C-3?
  steps:
  - id: s1
    tool: get_order
    args: {id: A-1}
    exact: true
    optional: true
  - id: s2
    tool: get_order
    args: {id: B-2}
    exact: true
    optional: true
  system: ''
- id: c5-1
  group: c5
  tags: [as-recorded, independent, repeat]
  recording: c5
  message: 1
  prompt: 'What has a@example.com ordered, and how is the weather in Oslo? '
  steps:
  - id: s1
    tool: find_customer
    args: {email: a@example.com}
    exact: true
    optional: true
  - id: s2
    tool: list_orders
    args: {customer: K-77}
    after: [s1]
    exact: true
    optional: true
  - id: s3
    tool: get_weather
    args: {city: Oslo}
    exact: true
    optional: true
  - id: s4
    tool: get_weather
    args: {city: Oslo}
    exact: true
    optional: true
  system: ''
recordings:
  c1:
  - {user: 'Where are A-1, B-2 and C-3?!'}
  - calls:
    - tool: get_order
      args: {id: A-1}
      returns: '{"status": "open"}'
    - tool: get_order
      args: {id: B-2}
      returns: '{"status": "sent"}'
  - calls:
    - tool: get_order
      args: {id: C-3}
      returns: '{"status": "lost"}'
  - {assistant: 'Open, sent and lost.'}
  - {user: Cancel the first.}
  - calls:
    - tool: cancel_order
      args: {id: A-1}
      error: 'Error: try again'
  - calls:
    - tool: cancel_order
      args: {id: A-1}
      returns: cancelled
  - {assistant: Cancelled.}
  c2:
  - {user: 'What has a@example.com ordered, and how is the weather in Oslo??'}
  - calls:
    - tool: find_customer
      args: {email: a@example.com}
      returns: '{"id": "K-77"}'
  - calls:
    - tool: list_orders
      args: {customer: K-77}
      returns: '["A-1"]'
  - calls:
    - tool: get_weather
      args: {city: Oslo}
      returns: rain
  - calls:
    - tool: get_weather
      args: {city: Oslo}
      returns: rain
  - {assistant: 'A-1, and it rains.'}
  c3:
  - {user: 'What has a@example.com ordered, and how is the weather in Oslo?.'}
  - calls:
    - tool: find_customer
      args: {email: a@example.com}
      returns: '{"id": "K-77"}'
  - calls:
    - tool: list_orders
      args: {customer: K-77}
      returns: '["A-1"]'
  - calls:
    - tool: get_weather
      args: {city: Oslo}
      returns: rain
  - calls:
    - tool: get_weather
      args: {city: Oslo}
      returns: rain
  - {assistant: 'A-1, and it rains.'}
  c4:
  - {user: 'Where are A-1, B-2 and C-3?'}
  - calls:
    - tool: get_order
      args: {id: A-1}
      returns: '{"status": "open"}'
    - tool: get_order
      args: {id: B-2}
  c5:
  - {user: 'What has a@example.com ordered, and how is the weather in Oslo? '}
  - calls:
    - tool: find_customer
      args: {email: a@example.com}
      returns: '{"id": "K-77"}'
  - calls:
    - tool: list_orders
      args: {customer: K-77}
      returns: '["A-1"]'
  - calls:
    - tool: get_weather
      args: {city: Oslo}
      returns: rain
  - calls:
    - tool: get_weather
      args: {city: Oslo}
      returns: rain
  - {assistant: 'A-1, and it rains.'}
