format: 2
name: draft
description: Drafted from traces. This file holds your users' own text and your tools' real results, so keep it as you keep
  the traces. Here, correct means 'did what the recorded agent did', mistakes included. The tools answer with the recorded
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
  prompt: Where are A-1, B-2 and C-3?!
  steps:
  - id: s1
    tool: get_order
    args: {id: A-1}
    returns: {status: open}
  - id: s2
    tool: get_order
    args: {id: B-2}
    returns: {status: sent}
  - id: s3
    tool: get_order
    args: {id: C-3}
    returns: {status: lost}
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
  history:
  - {user: 'Where are A-1, B-2 and C-3?!'}
  - calls:
    - tool: get_order
      args: {id: A-1}
      returns: {status: open}
    - tool: get_order
      args: {id: B-2}
      returns: {status: sent}
  - calls:
    - tool: get_order
      args: {id: C-3}
      returns: {status: lost}
  - {assistant: 'Open, sent and lost.'}
  prompt: Cancel the first.
  steps:
  - id: s1
    tool: cancel_order
    args: {id: A-1}
    optional: true
    error: 'Error: try again'
  - id: s2
    tool: cancel_order
    args: {id: A-1}
    after: [s1]
    returns: cancelled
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
  prompt: What has a@example.com ordered, and how is the weather in Oslo??
  steps:
  - id: s1
    tool: find_customer
    args: {email: a@example.com}
    returns: {id: K-77}
  - id: s2
    tool: list_orders
    args: {customer: K-77}
    after: [s1]
    returns: [A-1]
  - id: s3
    tool: get_weather
    args: {city: Oslo}
    returns: rain
  - id: s4
    tool: get_weather
    args: {city: Oslo}
    optional: true
    returns: rain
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
  prompt: What has a@example.com ordered, and how is the weather in Oslo?.
  steps:
  - id: s1
    tool: find_customer
    args: {email: a@example.com}
    returns: {id: K-77}
  - id: s2
    tool: list_orders
    args: {customer: K-77}
    after: [s1]
    returns: [A-1]
  - id: s3
    tool: get_weather
    args: {city: Oslo}
    returns: rain
  - id: s4
    tool: get_weather
    args: {city: Oslo}
    optional: true
    returns: rain
  system: ''
- id: c4-1
  group: c4
  tags: [as-recorded]
  prompt: Where are A-1, B-2 and C-3?
  steps:
  - id: s1
    tool: get_order
    args: {id: A-1}
    returns: {status: open}
  - id: s2
    tool: get_order
    args: {id: B-2}
  system: ''
- id: c5-1
  group: c5
  tags: [as-recorded, independent, repeat]
  prompt: 'What has a@example.com ordered, and how is the weather in Oslo? '
  steps:
  - id: s1
    tool: find_customer
    args: {email: a@example.com}
    returns: {id: K-77}
  - id: s2
    tool: list_orders
    args: {customer: K-77}
    after: [s1]
    returns: [A-1]
  - id: s3
    tool: get_weather
    args: {city: Oslo}
    returns: rain
  - id: s4
    tool: get_weather
    args: {city: Oslo}
    optional: true
    returns: rain
  system: ''
