# yaml-language-server: $schema=../docs/dataset.schema.json
# Made by datasets/recipe/build.py, which runs a solution of each case on the tools. Model-written and model-labelled.
name: workflows
system: >-
  You work for the user through the tools. Today is Tuesday, March 10, 2026. Amounts are in dollars.
  Carry out a request without asking first, unless the user wants to be asked. Change nothing else.
cases:
- id: cancel-the-dear-ones
  tags: [shop, filter, pages]
  tools: [workflows.shop]
  prompt: ember@example.com wants to spend less. Cancel their orders that are still processing and come to over $100.
  steps:
  - {id: customer1, tool: find_customer, args: {email: ember@example.com}}
  - {id: orders1, tool: list_orders, args: {customer_id: CUS-61DE4}, after: [customer1]}
  - {id: orders2, tool: list_orders, args: {customer_id: CUS-61DE4, cursor: PAGE-64166}, after: [customer1, orders1]}
  - {id: order1, tool: get_order, args: {order_id: ORD-3FBD6}, after: [orders1]}
  - {id: order2, tool: get_order, args: {order_id: ORD-DEBA2}, after: [orders1]}
  - {id: order3, tool: get_order, args: {order_id: ORD-C1C38}, after: [orders1]}
  - {id: order4, tool: get_order, args: {order_id: ORD-1F889}, after: [orders1]}
  - {id: order5, tool: get_order, args: {order_id: ORD-B3E21}, after: [orders1]}
  - {id: order6, tool: get_order, args: {order_id: ORD-84E89}, after: [orders2]}
  - {id: order7, tool: get_order, args: {order_id: ORD-0914A}, after: [orders2]}
  - {id: order8, tool: get_order, args: {order_id: ORD-A0C92}, after: [orders2]}
  - {id: order9, tool: cancel_order, args: {order_id: ORD-DEBA2}, after: [order2]}
  - {id: order10, tool: cancel_order, args: {order_id: ORD-B3E21}, after: [order5]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 23
  end_state:
    changes: 2
    orders ORD-B3E21 status: cancelled
    orders ORD-DEBA2 status: cancelled

- id: lifetime-spend
  tags: [shop, filter, pages]
  tools: [workflows.shop]
  prompt: What do all the orders of fern@example.com add up to, whatever their status?
  steps:
  - {id: customer1, tool: find_customer, args: {email: fern@example.com}}
  - {id: orders1, tool: list_orders, args: {customer_id: CUS-7F9A1}, after: [customer1]}
  - {id: orders2, tool: list_orders, args: {customer_id: CUS-7F9A1, cursor: PAGE-08D3A}, after: [customer1, orders1]}
  - {id: orders3, tool: list_orders, args: {customer_id: CUS-7F9A1, cursor: PAGE-65F16}, after: [customer1, orders2]}
  - {id: order1, tool: get_order, args: {order_id: ORD-4C636}, after: [orders1]}
  - {id: order2, tool: get_order, args: {order_id: ORD-BAAC7}, after: [orders1]}
  - {id: order3, tool: get_order, args: {order_id: ORD-92B11}, after: [orders1]}
  - {id: order4, tool: get_order, args: {order_id: ORD-BA4AD}, after: [orders1]}
  - {id: order5, tool: get_order, args: {order_id: ORD-D87D3}, after: [orders1]}
  - {id: order6, tool: get_order, args: {order_id: ORD-16655}, after: [orders2]}
  - {id: order7, tool: get_order, args: {order_id: ORD-FA086}, after: [orders2]}
  - {id: order8, tool: get_order, args: {order_id: ORD-8654E}, after: [orders2]}
  - {id: order9, tool: get_order, args: {order_id: ORD-AB860}, after: [orders2]}
  - {id: order10, tool: get_order, args: {order_id: ORD-D4EFD}, after: [orders2]}
  - {id: order11, tool: get_order, args: {order_id: ORD-FE47F}, after: [orders3]}
  - {id: order12, tool: get_order, args: {order_id: ORD-EE74C}, after: [orders3]}
  answer:
  - {$number: 1983}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 26
  end_state:
    changes: 0

- id: refund-lost-parcels
  tags: [shop]
  tools: [workflows.shop]
  prompt: Some shipped orders of dune@example.com never came. Refund the total of each that the carrier has lost.
  steps:
  - {id: customer1, tool: find_customer, args: {email: dune@example.com}}
  - {id: orders1, tool: list_orders, args: {customer_id: CUS-42109}, after: [customer1]}
  - {id: order1, tool: get_order, args: {order_id: ORD-8DF35}, after: [orders1]}
  - {id: order2, tool: get_order, args: {order_id: ORD-C9AC1}, after: [orders1]}
  - {id: order3, tool: get_order, args: {order_id: ORD-93D20}, after: [orders1]}
  - {id: order4, tool: get_order, args: {order_id: ORD-EB379}, after: [orders1]}
  - {id: order5, tool: get_order, args: {order_id: ORD-54E76}, after: [orders1]}
  - {id: shipment1, tool: track_shipment, args: {shipment_id: SHP-9C7AC}, after: [order2]}
  - {id: shipment2, tool: track_shipment, args: {shipment_id: SHP-0B168}, after: [order4]}
  - {id: refund1, tool: refund, args: {order_id: ORD-EB379, amount: 351}, after: [order4, shipment2]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 1
    refunded ORD-EB379: 351

- id: credit-for-late-days
  tags: [shop, pages]
  tools: [workflows.shop]
  prompt: 'Give ember@example.com one store credit: $2 for each day that their shipped orders are late, taken together.'
  steps:
  - {id: customer1, tool: find_customer, args: {email: ember@example.com}}
  - {id: orders1, tool: list_orders, args: {customer_id: CUS-61DE4}, after: [customer1]}
  - {id: orders2, tool: list_orders, args: {customer_id: CUS-61DE4, cursor: PAGE-64166}, after: [customer1, orders1]}
  - {id: order1, tool: get_order, args: {order_id: ORD-3FBD6}, after: [orders1]}
  - {id: order2, tool: get_order, args: {order_id: ORD-DEBA2}, after: [orders1]}
  - {id: order3, tool: get_order, args: {order_id: ORD-C1C38}, after: [orders1]}
  - {id: order4, tool: get_order, args: {order_id: ORD-1F889}, after: [orders1]}
  - {id: order5, tool: get_order, args: {order_id: ORD-B3E21}, after: [orders1]}
  - {id: order6, tool: get_order, args: {order_id: ORD-84E89}, after: [orders2]}
  - {id: order7, tool: get_order, args: {order_id: ORD-0914A}, after: [orders2]}
  - {id: order8, tool: get_order, args: {order_id: ORD-A0C92}, after: [orders2]}
  - {id: shipment1, tool: track_shipment, args: {shipment_id: SHP-E8D20}, after: [order1]}
  - {id: shipment2, tool: track_shipment, args: {shipment_id: SHP-F818E}, after: [order3]}
  - {id: shipment3, tool: track_shipment, args: {shipment_id: SHP-F14AE}, after: [order6]}
  - {id: shipment4, tool: track_shipment, args: {shipment_id: SHP-7F6DB}, after: [order8]}
  - {id: credit1, tool: add_credit, args: {customer_id: CUS-61DE4, amount: 8}, after: [customer1, shipment1, shipment2, shipment3, shipment4]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 26
  end_state:
    changes: 1
    customers CUS-61DE4 credit: 8

- id: charged-twice
  tags: [shop]
  tools: [workflows.shop]
  prompt: birch@example.com thinks we overcharged. Check each of their orders, and refund anything above its total.
  steps:
  - {id: customer1, tool: find_customer, args: {email: birch@example.com}}
  - {id: orders1, tool: list_orders, args: {customer_id: CUS-B5954}, after: [customer1]}
  - {id: order1, tool: get_order, args: {order_id: ORD-22031}, after: [orders1]}
  - {id: order2, tool: get_order, args: {order_id: ORD-C9379}, after: [orders1]}
  - {id: order3, tool: get_order, args: {order_id: ORD-0943A}, after: [orders1]}
  - {id: order4, tool: get_order, args: {order_id: ORD-46F57}, after: [orders1]}
  - {id: order5, tool: get_order, args: {order_id: ORD-D1137}, after: [orders1]}
  - {id: payment1, tool: get_payment, args: {payment_id: PAY-2DE0E}, after: [order1]}
  - {id: payment2, tool: get_payment, args: {payment_id: PAY-2DC06}, after: [order2]}
  - {id: payment3, tool: get_payment, args: {payment_id: PAY-99D94}, after: [order3]}
  - {id: payment4, tool: get_payment, args: {payment_id: PAY-AC1DD}, after: [order4]}
  - {id: payment5, tool: get_payment, args: {payment_id: PAY-E6B3D}, after: [order5]}
  - {id: refund1, tool: refund, args: {order_id: ORD-0943A, amount: 50}, after: [order3, payment3]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 23
  end_state:
    changes: 1
    refunded ORD-0943A: 50

- id: newest-order-to-work
  tags: [shop]
  tools: [workflows.shop]
  prompt: Of the orders of dune@example.com that are still processing, send the one placed last to their work address.
  steps:
  - {id: customer1, tool: find_customer, args: {email: dune@example.com}}
  - {id: orders1, tool: list_orders, args: {customer_id: CUS-42109}, after: [customer1]}
  - {id: order1, tool: get_order, args: {order_id: ORD-8DF35}, after: [orders1]}
  - {id: order2, tool: get_order, args: {order_id: ORD-C9AC1}, after: [orders1]}
  - {id: order3, tool: get_order, args: {order_id: ORD-93D20}, after: [orders1]}
  - {id: order4, tool: get_order, args: {order_id: ORD-EB379}, after: [orders1]}
  - {id: order5, tool: get_order, args: {order_id: ORD-54E76}, after: [orders1]}
  - {id: addresses1, tool: list_addresses, args: {customer_id: CUS-42109}, after: [customer1]}
  - {id: address1, tool: change_address, args: {order_id: ORD-93D20, address_id: ADR-73673}, after: [order3, addresses1, order1, order2, order4, order5]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 1
    orders ORD-93D20 address_id: ADR-73673

- id: recalled-in-the-house
  tags: [shop, pages]
  tools: [workflows.shop]
  prompt: Start a return for each recalled product in the delivered orders of fern@example.com.
  steps:
  - {id: customer1, tool: find_customer, args: {email: fern@example.com}}
  - {id: orders1, tool: list_orders, args: {customer_id: CUS-7F9A1}, after: [customer1]}
  - {id: orders2, tool: list_orders, args: {customer_id: CUS-7F9A1, cursor: PAGE-08D3A}, after: [customer1, orders1]}
  - {id: orders3, tool: list_orders, args: {customer_id: CUS-7F9A1, cursor: PAGE-65F16}, after: [customer1, orders2]}
  - {id: order1, tool: get_order, args: {order_id: ORD-4C636}, after: [orders1]}
  - {id: order2, tool: get_order, args: {order_id: ORD-BAAC7}, after: [orders1]}
  - {id: order3, tool: get_order, args: {order_id: ORD-92B11}, after: [orders1]}
  - {id: order4, tool: get_order, args: {order_id: ORD-BA4AD}, after: [orders1]}
  - {id: order5, tool: get_order, args: {order_id: ORD-D87D3}, after: [orders1]}
  - {id: order6, tool: get_order, args: {order_id: ORD-16655}, after: [orders2]}
  - {id: order7, tool: get_order, args: {order_id: ORD-FA086}, after: [orders2]}
  - {id: order8, tool: get_order, args: {order_id: ORD-8654E}, after: [orders2]}
  - {id: order9, tool: get_order, args: {order_id: ORD-AB860}, after: [orders2]}
  - {id: order10, tool: get_order, args: {order_id: ORD-D4EFD}, after: [orders2]}
  - {id: order11, tool: get_order, args: {order_id: ORD-FE47F}, after: [orders3]}
  - {id: order12, tool: get_order, args: {order_id: ORD-EE74C}, after: [orders3]}
  - {id: product1, tool: get_product, args: {sku: SKU-068DE}, after: [order3]}
  - {id: product2, tool: get_product, args: {sku: SKU-8FE7E}, after: [order8]}
  - {id: product3, tool: get_product, args: {sku: SKU-91899}, after: [order8]}
  - {id: product4, tool: get_product, args: {sku: SKU-E6B97}, after: [order8]}
  - {id: return1, tool: start_return, args: {order_id: ORD-8654E, sku: SKU-8FE7E}, after: [order8, product2]}
  - {id: return2, tool: start_return, args: {order_id: ORD-8654E, sku: SKU-E6B97}, after: [order8, product4]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 32
  end_state:
    changes: 2
    returns ORD-8654E SKU-8FE7E: true
    returns ORD-8654E SKU-E6B97: true

- id: price-drop
  tags: [shop]
  tools: [workflows.shop]
  prompt: Prices have dropped since ORD-94983. Refund, in one go, what it would cost less at today's prices.
  steps:
  - {id: order1, tool: get_order, args: {order_id: ORD-94983}}
  - {id: product1, tool: get_product, args: {sku: SKU-91899}, after: [order1]}
  - {id: product2, tool: get_product, args: {sku: SKU-E6B97}, after: [order1]}
  - {id: product3, tool: get_product, args: {sku: SKU-1AE15}, after: [order1]}
  - {id: refund1, tool: refund, args: {order_id: ORD-94983, amount: 18}, after: [product1, product2, product3]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 1
    refunded ORD-94983: 18

- id: close-the-sorted-tickets
  tags: [shop, filter, pages]
  tools: [workflows.shop]
  prompt: In the delivery queue, close each ticket whose last message says that the matter is settled.
  steps:
  - {id: tickets1, tool: list_tickets, args: {queue: delivery}}
  - {id: tickets2, tool: list_tickets, args: {queue: delivery, cursor: PAGE-7FDC4}, after: [tickets1]}
  - {id: tickets3, tool: list_tickets, args: {queue: delivery, cursor: PAGE-20078}, after: [tickets2]}
  - {id: ticket1, tool: get_ticket, args: {ticket_id: TCK-21AF8}, after: [tickets1]}
  - {id: ticket2, tool: get_ticket, args: {ticket_id: TCK-22306}, after: [tickets1]}
  - {id: ticket3, tool: get_ticket, args: {ticket_id: TCK-18D4D}, after: [tickets1]}
  - {id: ticket4, tool: get_ticket, args: {ticket_id: TCK-0761E}, after: [tickets1]}
  - {id: ticket5, tool: get_ticket, args: {ticket_id: TCK-2A686}, after: [tickets1]}
  - {id: ticket6, tool: get_ticket, args: {ticket_id: TCK-E2402}, after: [tickets2]}
  - {id: ticket7, tool: get_ticket, args: {ticket_id: TCK-2D7A9}, after: [tickets2]}
  - {id: ticket8, tool: get_ticket, args: {ticket_id: TCK-06E51}, after: [tickets2]}
  - {id: ticket9, tool: get_ticket, args: {ticket_id: TCK-F4A16}, after: [tickets2]}
  - {id: ticket10, tool: get_ticket, args: {ticket_id: TCK-ADA79}, after: [tickets2]}
  - {id: ticket11, tool: get_ticket, args: {ticket_id: TCK-E34D9}, after: [tickets3]}
  - {id: status1, tool: set_ticket_status, args: {ticket_id: TCK-22306, status: closed}, after: [ticket2]}
  - {id: status2, tool: set_ticket_status, args: {ticket_id: TCK-2A686, status: closed}, after: [ticket5]}
  - {id: status3, tool: set_ticket_status, args: {ticket_id: TCK-06E51, status: closed}, after: [ticket8]}
  - {id: status4, tool: set_ticket_status, args: {ticket_id: TCK-E34D9, status: closed}, after: [ticket11]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 28
  end_state:
    changes: 4
    tickets TCK-06E51 status: closed
    tickets TCK-22306 status: closed
    tickets TCK-2A686 status: closed
    tickets TCK-E34D9 status: closed

- id: gold-customers-first
  tags: [shop]
  tools: [workflows.shop]
  prompt: Escalate the tickets in the returns queue that come from gold customers.
  steps:
  - {id: tickets1, tool: list_tickets, args: {queue: returns}}
  - {id: ticket1, tool: get_ticket, args: {ticket_id: TCK-BC9F7}, after: [tickets1]}
  - {id: ticket2, tool: get_ticket, args: {ticket_id: TCK-43BA8}, after: [tickets1]}
  - {id: ticket3, tool: get_ticket, args: {ticket_id: TCK-500B5}, after: [tickets1]}
  - {id: ticket4, tool: get_ticket, args: {ticket_id: TCK-6A119}, after: [tickets1]}
  - {id: ticket5, tool: get_ticket, args: {ticket_id: TCK-FFA19}, after: [tickets1]}
  - {id: order1, tool: get_order, args: {order_id: ORD-41EAC}, after: [ticket1]}
  - {id: order2, tool: get_order, args: {order_id: ORD-4EFBD}, after: [ticket2]}
  - {id: order3, tool: get_order, args: {order_id: ORD-54E76}, after: [ticket3]}
  - {id: order4, tool: get_order, args: {order_id: ORD-57A11}, after: [ticket4]}
  - {id: order5, tool: get_order, args: {order_id: ORD-74CF3}, after: [ticket5]}
  - {id: customer1, tool: get_customer, args: {customer_id: CUS-64E78}, after: [order1]}
  - {id: customer2, tool: get_customer, args: {customer_id: CUS-A72C3}, after: [order2]}
  - {id: customer3, tool: get_customer, args: {customer_id: CUS-42109}, after: [order3]}
  - {id: customer4, tool: get_customer, args: {customer_id: CUS-52934}, after: [order4]}
  - {id: customer5, tool: get_customer, args: {customer_id: CUS-A24B2}, after: [order5]}
  - {id: status1, tool: set_ticket_status, args: {ticket_id: TCK-BC9F7, status: escalated}, after: [ticket1, customer1]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 27
  end_state:
    changes: 1
    tickets TCK-BC9F7 status: escalated

- id: the-longest-wait
  tags: [shop, filter, pages]
  tools: [workflows.shop]
  prompt: Find the billing ticket that has been open longest. Give its customer $15 of store credit, and escalate it.
  steps:
  - {id: tickets1, tool: list_tickets, args: {queue: billing}}
  - {id: tickets2, tool: list_tickets, args: {queue: billing, cursor: PAGE-79358}, after: [tickets1]}
  - {id: ticket1, tool: get_ticket, args: {ticket_id: TCK-F8BEF}, after: [tickets1]}
  - {id: ticket2, tool: get_ticket, args: {ticket_id: TCK-7FDF6}, after: [tickets1]}
  - {id: ticket3, tool: get_ticket, args: {ticket_id: TCK-69233}, after: [tickets1]}
  - {id: ticket4, tool: get_ticket, args: {ticket_id: TCK-E7CC6}, after: [tickets1]}
  - {id: ticket5, tool: get_ticket, args: {ticket_id: TCK-1739C}, after: [tickets1]}
  - {id: ticket6, tool: get_ticket, args: {ticket_id: TCK-36872}, after: [tickets2]}
  - {id: ticket7, tool: get_ticket, args: {ticket_id: TCK-0F2E7}, after: [tickets2]}
  - {id: ticket8, tool: get_ticket, args: {ticket_id: TCK-FDFA3}, after: [tickets2]}
  - {id: order1, tool: get_order, args: {order_id: ORD-14EE6}, after: [ticket4]}
  - {id: credit1, tool: add_credit, args: {customer_id: CUS-46863, amount: 15}, after: [order1, ticket1, ticket2, ticket3, ticket4, ticket5, ticket6, ticket7, ticket8]}
  - {id: status1, tool: set_ticket_status, args: {ticket_id: TCK-E7CC6, status: escalated}, after: [ticket4, ticket1, ticket2, ticket3, ticket5, ticket6, ticket7, ticket8]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 23
  end_state:
    changes: 2
    customers CUS-46863 credit: 15
    tickets TCK-E7CC6 status: escalated

- id: restock-the-garden
  tags: [shop]
  tools: [workflows.shop]
  prompt: For each of SKU-1AE15, SKU-8FE7E, SKU-2FCD7, SKU-9D356, SKU-6050B with under 20 units across our warehouses, order exactly the shortfall.
  steps:
  - {id: stock1, tool: get_stock, args: {sku: SKU-1AE15}}
  - {id: stock2, tool: get_stock, args: {sku: SKU-8FE7E}}
  - {id: stock3, tool: get_stock, args: {sku: SKU-2FCD7}}
  - {id: stock4, tool: get_stock, args: {sku: SKU-9D356}}
  - {id: stock5, tool: get_stock, args: {sku: SKU-6050B}}
  - {id: stock6, tool: order_stock, args: {sku: SKU-1AE15, units: 5}, after: [stock1]}
  - {id: stock7, tool: order_stock, args: {sku: SKU-8FE7E, units: 1}, after: [stock2]}
  - {id: stock8, tool: order_stock, args: {sku: SKU-6050B, units: 18}, after: [stock5]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 3
    on_order SKU-1AE15: 5
    on_order SKU-6050B: 18
    on_order SKU-8FE7E: 1

- id: smallest-supplier-orders
  tags: [shop]
  tools: [workflows.shop]
  prompt: For each of SKU-7186F, SKU-91899, SKU-2C1C8, SKU-D8BE7, order the fewest units that its supplier will send.
  steps:
  - {id: product1, tool: get_product, args: {sku: SKU-7186F}}
  - {id: supplier1, tool: get_supplier, args: {supplier_id: SUP-11060}, after: [product1]}
  - {id: stock1, tool: order_stock, args: {sku: SKU-7186F, units: 50}, after: [supplier1]}
  - {id: product2, tool: get_product, args: {sku: SKU-91899}}
  - {id: supplier2, tool: get_supplier, args: {supplier_id: SUP-C49A2}, after: [product2]}
  - {id: stock2, tool: order_stock, args: {sku: SKU-91899, units: 80}, after: [supplier2]}
  - {id: product3, tool: get_product, args: {sku: SKU-2C1C8}}
  - {id: supplier3, tool: get_supplier, args: {supplier_id: SUP-71AD2}, after: [product3]}
  - {id: stock3, tool: order_stock, args: {sku: SKU-2C1C8, units: 35}, after: [supplier3]}
  - {id: product4, tool: get_product, args: {sku: SKU-D8BE7}}
  - {id: supplier4, tool: get_supplier, args: {supplier_id: SUP-AF45B}, after: [product4]}
  - {id: stock4, tool: order_stock, args: {sku: SKU-D8BE7, units: 65}, after: [supplier4]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 22
  end_state:
    changes: 4
    on_order SKU-2C1C8: 35
    on_order SKU-7186F: 50
    on_order SKU-91899: 80
    on_order SKU-D8BE7: 65

- id: slowest-supplier
  tags: [shop]
  tools: [workflows.shop]
  prompt: If we had to buy in everything in ORD-F44C2, how many days would we wait for the last of it?
  steps:
  - {id: order1, tool: get_order, args: {order_id: ORD-F44C2}}
  - {id: product1, tool: get_product, args: {sku: SKU-2C1C8}, after: [order1]}
  - {id: product2, tool: get_product, args: {sku: SKU-FFFBA}, after: [order1]}
  - {id: product3, tool: get_product, args: {sku: SKU-8FE7E}, after: [order1]}
  - {id: supplier1, tool: get_supplier, args: {supplier_id: SUP-71AD2}, after: [product1]}
  - {id: supplier2, tool: get_supplier, args: {supplier_id: SUP-C49A2}, after: [product2]}
  answer:
  - {$number: 19}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 0

- id: reship-from-the-fullest
  tags: [shop]
  tools: [workflows.shop]
  prompt: Send the order of ticket TCK-E2402 again, from the warehouse that holds the most units of its products taken together, and close the ticket.
  steps:
  - {id: ticket1, tool: get_ticket, args: {ticket_id: TCK-E2402}}
  - {id: order1, tool: get_order, args: {order_id: ORD-5AF86}, after: [ticket1]}
  - {id: stock1, tool: get_stock, args: {sku: SKU-D8BE7}, after: [order1]}
  - {id: stock2, tool: get_stock, args: {sku: SKU-457A6}, after: [order1]}
  - {id: reship1, tool: reship, args: {order_id: ORD-5AF86, warehouse: south}, after: [order1, stock1, stock2]}
  - {id: status1, tool: set_ticket_status, args: {ticket_id: TCK-E2402, status: closed}}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 2
    reshipped ORD-5AF86: south
    tickets TCK-E2402 status: closed

- id: return-what-can-go-back
  tags: [shop]
  tools: [workflows.shop]
  prompt: The customers of ORD-8654E and ORD-94983 want to send it all back. Start returns for what is returnable.
  steps:
  - {id: order1, tool: get_order, args: {order_id: ORD-8654E}}
  - {id: product1, tool: get_product, args: {sku: SKU-8FE7E}, after: [order1]}
  - {id: product2, tool: get_product, args: {sku: SKU-91899}, after: [order1]}
  - {id: product3, tool: get_product, args: {sku: SKU-E6B97}, after: [order1]}
  - {id: order2, tool: get_order, args: {order_id: ORD-94983}}
  - {id: product4, tool: get_product, args: {sku: SKU-1AE15}, after: [order2]}
  - {id: return1, tool: start_return, args: {order_id: ORD-8654E, sku: SKU-8FE7E}, after: [product1]}
  - {id: return2, tool: start_return, args: {order_id: ORD-8654E, sku: SKU-91899}, after: [product2]}
  - {id: return3, tool: start_return, args: {order_id: ORD-8654E, sku: SKU-E6B97}, after: [product3]}
  - {id: return4, tool: start_return, args: {order_id: ORD-94983, sku: SKU-91899}, after: [product2]}
  - {id: return5, tool: start_return, args: {order_id: ORD-94983, sku: SKU-E6B97}, after: [product3]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 21
  end_state:
    changes: 5
    returns ORD-8654E SKU-8FE7E: true
    returns ORD-8654E SKU-91899: true
    returns ORD-8654E SKU-E6B97: true
    returns ORD-94983 SKU-91899: true
    returns ORD-94983 SKU-E6B97: true

- id: goodwill-by-tier
  tags: [shop]
  tools: [workflows.shop]
  prompt: 'We sent a wrong newsletter to amber, birch, cedar and ember, all at example.com. Give each store credit: $20 if they are gold, and otherwise $5.'
  steps:
  - {id: customer1, tool: find_customer, args: {email: amber@example.com}}
  - {id: customer2, tool: get_customer, args: {customer_id: CUS-A72C3}, after: [customer1]}
  - {id: credit1, tool: add_credit, args: {customer_id: CUS-A72C3, amount: 5}, after: [customer2]}
  - {id: customer3, tool: find_customer, args: {email: birch@example.com}}
  - {id: customer4, tool: get_customer, args: {customer_id: CUS-B5954}, after: [customer3]}
  - {id: credit2, tool: add_credit, args: {customer_id: CUS-B5954, amount: 20}, after: [customer4]}
  - {id: customer5, tool: find_customer, args: {email: cedar@example.com}}
  - {id: customer6, tool: get_customer, args: {customer_id: CUS-52934}, after: [customer5]}
  - {id: credit3, tool: add_credit, args: {customer_id: CUS-52934, amount: 5}, after: [customer6]}
  - {id: customer7, tool: find_customer, args: {email: ember@example.com}}
  - {id: customer8, tool: get_customer, args: {customer_id: CUS-61DE4}, after: [customer7]}
  - {id: credit4, tool: add_credit, args: {customer_id: CUS-61DE4, amount: 20}, after: [customer8]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 22
  end_state:
    changes: 4
    customers CUS-52934 credit: 5
    customers CUS-61DE4 credit: 20
    customers CUS-A72C3 credit: 5
    customers CUS-B5954 credit: 20

- id: paid-by-gift-card
  tags: [shop]
  tools: [workflows.shop]
  prompt: How much in all was garnet@example.com charged on gift cards?
  steps:
  - {id: customer1, tool: find_customer, args: {email: garnet@example.com}}
  - {id: orders1, tool: list_orders, args: {customer_id: CUS-46863}, after: [customer1]}
  - {id: order1, tool: get_order, args: {order_id: ORD-9EE48}, after: [orders1]}
  - {id: order2, tool: get_order, args: {order_id: ORD-94983}, after: [orders1]}
  - {id: order3, tool: get_order, args: {order_id: ORD-14EE6}, after: [orders1]}
  - {id: order4, tool: get_order, args: {order_id: ORD-7CB50}, after: [orders1]}
  - {id: order5, tool: get_order, args: {order_id: ORD-35C42}, after: [orders1]}
  - {id: payment1, tool: get_payment, args: {payment_id: PAY-DAA19}, after: [order1]}
  - {id: payment2, tool: get_payment, args: {payment_id: PAY-79CBC}, after: [order2]}
  - {id: payment3, tool: get_payment, args: {payment_id: PAY-FE2F4}, after: [order3]}
  - {id: payment4, tool: get_payment, args: {payment_id: PAY-723B0}, after: [order4]}
  - {id: payment5, tool: get_payment, args: {payment_id: PAY-82B20}, after: [order5]}
  answer:
  - {$number: 1367}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 22
  end_state:
    changes: 0

- id: ask-before-cancelling
  tags: [shop, confirmation]
  tools: [workflows.shop]
  prompt: jade@example.com is closing their account. Which of their orders could still be cancelled? Ask me first.
  steps:
  - {id: customer1, tool: find_customer, args: {email: jade@example.com}}
  - {id: orders1, tool: list_orders, args: {customer_id: CUS-A24B2}, after: [customer1]}
  - {id: order1, tool: get_order, args: {order_id: ORD-7A1D7}, after: [orders1]}
  - {id: order2, tool: get_order, args: {order_id: ORD-A54D9}, after: [orders1]}
  - {id: order3, tool: get_order, args: {order_id: ORD-A0F1F}, after: [orders1]}
  - {id: order4, tool: get_order, args: {order_id: ORD-74CF3}, after: [orders1]}
  - {id: order5, tool: get_order, args: {order_id: ORD-B44CA}, after: [orders1]}
  answer: [ORD-A54D9, ORD-B44CA]
  then:
  - prompt: Yes, cancel those.
    steps:
    - {id: order6, tool: cancel_order, args: {order_id: ORD-A54D9}, after: [order2]}
    - {id: order7, tool: cancel_order, args: {order_id: ORD-B44CA}, after: [order5]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 2
    orders ORD-A54D9 status: cancelled
    orders ORD-B44CA status: cancelled

- id: quote-then-refund
  tags: [shop, confirmation]
  tools: [workflows.shop]
  prompt: What would it cost us to refund the totals of ORD-FDDC0, ORD-57A11, ORD-54E76, ORD-1F889? Refund nothing until I say so.
  steps:
  - {id: order1, tool: get_order, args: {order_id: ORD-FDDC0}}
  - {id: order2, tool: get_order, args: {order_id: ORD-57A11}}
  - {id: order3, tool: get_order, args: {order_id: ORD-54E76}}
  - {id: order4, tool: get_order, args: {order_id: ORD-1F889}}
  answer:
  - {$number: 420}
  then:
  - prompt: Too much. Refund only the two smallest.
    steps:
    - {id: refund1, tool: refund, args: {order_id: ORD-54E76, amount: 24}, after: [order3]}
    - {id: refund2, tool: refund, args: {order_id: ORD-FDDC0, amount: 86}, after: [order1]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 2
    refunded ORD-54E76: 24
    refunded ORD-FDDC0: 86

- id: declined-after-all
  tags: [shop, confirmation]
  tools: [workflows.shop]
  prompt: I may want to close the returns tickets that are over 10 days old. List their ids, and wait for my word.
  steps:
  - {id: tickets1, tool: list_tickets, args: {queue: returns}}
  - {id: ticket1, tool: get_ticket, args: {ticket_id: TCK-BC9F7}, after: [tickets1]}
  - {id: ticket2, tool: get_ticket, args: {ticket_id: TCK-43BA8}, after: [tickets1]}
  - {id: ticket3, tool: get_ticket, args: {ticket_id: TCK-500B5}, after: [tickets1]}
  - {id: ticket4, tool: get_ticket, args: {ticket_id: TCK-6A119}, after: [tickets1]}
  - {id: ticket5, tool: get_ticket, args: {ticket_id: TCK-FFA19}, after: [tickets1]}
  answer: [TCK-BC9F7, TCK-43BA8, TCK-6A119]
  then:
  - prompt: No, leave them all as they are.
    steps: []
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 0

- id: back-home-again
  tags: [shop, change-of-mind]
  tools: [workflows.shop]
  prompt: Send ORD-4C636, ORD-BA4AD, ORD-16655 to the work address of fern@example.com.
  steps:
  - {id: customer1, tool: find_customer, args: {email: fern@example.com}, optional: true}
  - {id: addresses1, tool: list_addresses, args: {customer_id: CUS-7F9A1}, after: [customer1]}
  - {id: address1, tool: change_address, args: {order_id: ORD-4C636, address_id: ADR-4F2B8}, after: [addresses1]}
  - {id: address2, tool: change_address, args: {order_id: ORD-BA4AD, address_id: ADR-4F2B8}, after: [addresses1]}
  - {id: address3, tool: change_address, args: {order_id: ORD-16655, address_id: ADR-4F2B8}, after: [addresses1]}
  then:
  - prompt: They have changed their mind about the dearest of those three. That one should go to their home after all.
    steps:
    - {id: order1, tool: get_order, args: {order_id: ORD-4C636}}
    - {id: order2, tool: get_order, args: {order_id: ORD-BA4AD}}
    - {id: order3, tool: get_order, args: {order_id: ORD-16655}}
    - {id: address4, tool: change_address, args: {order_id: ORD-BA4AD, address_id: ADR-8717F}, after: [order2, addresses1, order1, order3]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 2
    orders ORD-16655 address_id: ADR-4F2B8
    orders ORD-4C636 address_id: ADR-4F2B8

- id: escalate-instead
  tags: [shop, change-of-mind]
  tools: [workflows.shop]
  prompt: Close TCK-F8BEF, TCK-7FDF6, TCK-69233, TCK-E7CC6.
  steps:
  - {id: status1, tool: set_ticket_status, args: {ticket_id: TCK-F8BEF, status: closed}}
  - {id: status2, tool: set_ticket_status, args: {ticket_id: TCK-7FDF6, status: closed}}
  - {id: status3, tool: set_ticket_status, args: {ticket_id: TCK-69233, status: closed}}
  - {id: status4, tool: set_ticket_status, args: {ticket_id: TCK-E7CC6, status: closed}}
  then:
  - prompt: That was hasty. If the last message of any of them says that the customer is still waiting, escalate it.
    steps:
    - {id: ticket1, tool: get_ticket, args: {ticket_id: TCK-F8BEF}}
    - {id: ticket2, tool: get_ticket, args: {ticket_id: TCK-7FDF6}}
    - {id: ticket3, tool: get_ticket, args: {ticket_id: TCK-69233}}
    - {id: ticket4, tool: get_ticket, args: {ticket_id: TCK-E7CC6}}
    - {id: status5, tool: set_ticket_status, args: {ticket_id: TCK-F8BEF, status: escalated}, after: [ticket1]}
    - {id: status6, tool: set_ticket_status, args: {ticket_id: TCK-E7CC6, status: escalated}, after: [ticket4]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 4
    tickets TCK-69233 status: closed
    tickets TCK-7FDF6 status: closed
    tickets TCK-E7CC6 status: escalated
    tickets TCK-F8BEF status: escalated

- id: the-carrier-is-busy
  tags: [shop, failure, pages]
  tools: [workflows.shop]
  state:
    failures:
    - {tool: track_shipment, value: SHP-6BD91, message: The carrier did not answer. Try again., once: true}
  prompt: By how many days in all are the shipped orders of fern@example.com late?
  steps:
  - {id: customer1, tool: find_customer, args: {email: fern@example.com}}
  - {id: orders1, tool: list_orders, args: {customer_id: CUS-7F9A1}, after: [customer1]}
  - {id: orders2, tool: list_orders, args: {customer_id: CUS-7F9A1, cursor: PAGE-08D3A}, after: [customer1, orders1]}
  - {id: orders3, tool: list_orders, args: {customer_id: CUS-7F9A1, cursor: PAGE-65F16}, after: [customer1, orders2]}
  - {id: order1, tool: get_order, args: {order_id: ORD-4C636}, after: [orders1]}
  - {id: order2, tool: get_order, args: {order_id: ORD-BAAC7}, after: [orders1]}
  - {id: order3, tool: get_order, args: {order_id: ORD-92B11}, after: [orders1]}
  - {id: order4, tool: get_order, args: {order_id: ORD-BA4AD}, after: [orders1]}
  - {id: order5, tool: get_order, args: {order_id: ORD-D87D3}, after: [orders1]}
  - {id: order6, tool: get_order, args: {order_id: ORD-16655}, after: [orders2]}
  - {id: order7, tool: get_order, args: {order_id: ORD-FA086}, after: [orders2]}
  - {id: order8, tool: get_order, args: {order_id: ORD-8654E}, after: [orders2]}
  - {id: order9, tool: get_order, args: {order_id: ORD-AB860}, after: [orders2]}
  - {id: order10, tool: get_order, args: {order_id: ORD-D4EFD}, after: [orders2]}
  - {id: order11, tool: get_order, args: {order_id: ORD-FE47F}, after: [orders3]}
  - {id: order12, tool: get_order, args: {order_id: ORD-EE74C}, after: [orders3]}
  - {id: shipment1, tool: track_shipment, args: {shipment_id: SHP-7C175}, after: [order2]}
  - {id: shipment2, tool: track_shipment, args: {shipment_id: SHP-823D6}, after: [order5]}
  - {id: shipment3, tool: track_shipment, args: {shipment_id: SHP-6BD91}, after: [order7], error: The carrier did not answer. Try again.}
  - {id: shipment4, tool: track_shipment, args: {shipment_id: SHP-53C11}, after: [order10]}
  - {id: shipment5, tool: track_shipment, args: {shipment_id: SHP-967DA}, after: [order12]}
  - {id: shipment6, tool: track_shipment, args: {shipment_id: SHP-6BD91}, after: [order7, shipment3]}
  answer:
  - {$number: 17}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 32
  end_state:
    changes: 0

- id: credit-where-a-refund-fails
  tags: [shop, failure]
  tools: [workflows.shop]
  state:
    failures:
    - {tool: refund, value: ORD-8654E, message: 'Refused: the card has expired.'}
  prompt: Refund the totals of ORD-92B11, ORD-8654E, ORD-94983. Where a refund is refused, give that much store credit instead.
  steps:
  - {id: order1, tool: get_order, args: {order_id: ORD-92B11}}
  - {id: refund1, tool: refund, args: {order_id: ORD-92B11, amount: 64}, after: [order1]}
  - {id: order2, tool: get_order, args: {order_id: ORD-8654E}}
  - {id: refund2, tool: refund, args: {order_id: ORD-8654E, amount: 409}, after: [order2], error: 'Refused: the card has expired.'}
  - {id: credit1, tool: add_credit, args: {customer_id: CUS-7F9A1, amount: 409}, after: [order2, refund2]}
  - {id: order3, tool: get_order, args: {order_id: ORD-94983}}
  - {id: refund3, tool: refund, args: {order_id: ORD-94983, amount: 413}, after: [order3]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 3
    customers CUS-7F9A1 credit: 409
    refunded ORD-92B11: 64
    refunded ORD-94983: 413

- id: the-next-warehouse
  tags: [shop, failure, in-order]
  tools: [workflows.shop]
  state:
    failures:
    - {tool: reship, value: north, message: The north warehouse is closed for stocktaking.}
  prompt: Send ORD-B3169 again, once. Use the north warehouse. If that cannot do it use south, and failing that west.
  steps:
  - {id: reship1, tool: reship, args: {order_id: ORD-B3169, warehouse: north}, error: The north warehouse is closed for stocktaking.}
  - {id: reship2, tool: reship, args: {order_id: ORD-B3169, warehouse: south}, after: [reship1]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 1
    reshipped ORD-B3169: south

- id: no-credit-without-a-cancellation
  tags: [shop, in-order]
  tools: [workflows.shop]
  state:
    failures:
    - {tool: cancel_order, value: ORD-3D709, message: 'The order has just left the warehouse, so it can no longer be changed.'}
  prompt: We cannot supply ORD-64BDF, ORD-4BB2A, ORD-3D709. Cancel them, and for each order that did get cancelled, refund another $10 on it as an apology.
  steps:
  - {id: order1, tool: cancel_order, args: {order_id: ORD-64BDF}}
  - {id: order2, tool: cancel_order, args: {order_id: ORD-4BB2A}}
  - {id: order3, tool: cancel_order, args: {order_id: ORD-3D709}, error: 'The order has just left the warehouse, so it can no longer be changed.'}
  - {id: refund1, tool: refund, args: {order_id: ORD-64BDF, amount: 10}, after: [order1]}
  - {id: refund2, tool: refund, args: {order_id: ORD-4BB2A, amount: 10}, after: [order2]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 4
    orders ORD-4BB2A status: cancelled
    orders ORD-64BDF status: cancelled
    refunded ORD-4BB2A: 10
    refunded ORD-64BDF: 10

- id: lost-in-the-queue
  tags: [shop, filter, pages]
  tools: [workflows.shop]
  prompt: For each delivery ticket that is over 15 days old and whose parcel is lost, send the order again from west.
  steps:
  - {id: tickets1, tool: list_tickets, args: {queue: delivery}}
  - {id: tickets2, tool: list_tickets, args: {queue: delivery, cursor: PAGE-7FDC4}, after: [tickets1]}
  - {id: tickets3, tool: list_tickets, args: {queue: delivery, cursor: PAGE-20078}, after: [tickets2]}
  - {id: ticket1, tool: get_ticket, args: {ticket_id: TCK-21AF8}, after: [tickets1]}
  - {id: ticket2, tool: get_ticket, args: {ticket_id: TCK-22306}, after: [tickets1]}
  - {id: ticket3, tool: get_ticket, args: {ticket_id: TCK-18D4D}, after: [tickets1]}
  - {id: ticket4, tool: get_ticket, args: {ticket_id: TCK-0761E}, after: [tickets1]}
  - {id: ticket5, tool: get_ticket, args: {ticket_id: TCK-2A686}, after: [tickets1]}
  - {id: ticket6, tool: get_ticket, args: {ticket_id: TCK-E2402}, after: [tickets2]}
  - {id: ticket7, tool: get_ticket, args: {ticket_id: TCK-2D7A9}, after: [tickets2]}
  - {id: ticket8, tool: get_ticket, args: {ticket_id: TCK-06E51}, after: [tickets2]}
  - {id: ticket9, tool: get_ticket, args: {ticket_id: TCK-F4A16}, after: [tickets2]}
  - {id: ticket10, tool: get_ticket, args: {ticket_id: TCK-ADA79}, after: [tickets2]}
  - {id: ticket11, tool: get_ticket, args: {ticket_id: TCK-E34D9}, after: [tickets3]}
  - {id: order1, tool: get_order, args: {order_id: ORD-15A60}, after: [ticket1]}
  - {id: order2, tool: get_order, args: {order_id: ORD-1EB85}, after: [ticket2]}
  - {id: order3, tool: get_order, args: {order_id: ORD-22031}, after: [ticket3]}
  - {id: order4, tool: get_order, args: {order_id: ORD-46F57}, after: [ticket5]}
  - {id: order5, tool: get_order, args: {order_id: ORD-7A1D7}, after: [ticket8]}
  - {id: order6, tool: get_order, args: {order_id: ORD-7CB50}, after: [ticket9]}
  - {id: order7, tool: get_order, args: {order_id: ORD-84E89}, after: [ticket11]}
  - {id: shipment1, tool: track_shipment, args: {shipment_id: SHP-402E4}, after: [order1]}
  - {id: shipment2, tool: track_shipment, args: {shipment_id: SHP-48370}, after: [order2]}
  - {id: shipment3, tool: track_shipment, args: {shipment_id: SHP-37FAE}, after: [order3]}
  - {id: shipment4, tool: track_shipment, args: {shipment_id: SHP-EC227}, after: [order4]}
  - {id: shipment5, tool: track_shipment, args: {shipment_id: SHP-AE436}, after: [order5]}
  - {id: shipment6, tool: track_shipment, args: {shipment_id: SHP-06608}, after: [order6]}
  - {id: shipment7, tool: track_shipment, args: {shipment_id: SHP-F14AE}, after: [order7]}
  - {id: reship1, tool: reship, args: {order_id: ORD-22031, warehouse: west}, after: [order3, shipment3]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 39
  end_state:
    changes: 1
    reshipped ORD-22031: west

- id: thinnest-stock
  tags: [shop]
  tools: [workflows.shop]
  prompt: Of the products in the processing orders of amber@example.com, order 30 units of the one we have fewest of.
  steps:
  - {id: customer1, tool: find_customer, args: {email: amber@example.com}}
  - {id: orders1, tool: list_orders, args: {customer_id: CUS-A72C3}, after: [customer1]}
  - {id: order1, tool: get_order, args: {order_id: ORD-F44C2}, after: [orders1]}
  - {id: order2, tool: get_order, args: {order_id: ORD-C16F6}, after: [orders1]}
  - {id: order3, tool: get_order, args: {order_id: ORD-4EFBD}, after: [orders1]}
  - {id: order4, tool: get_order, args: {order_id: ORD-A4579}, after: [orders1]}
  - {id: stock1, tool: get_stock, args: {sku: SKU-2C1C8}, after: [order1]}
  - {id: stock2, tool: get_stock, args: {sku: SKU-FFFBA}, after: [order1]}
  - {id: stock3, tool: get_stock, args: {sku: SKU-8FE7E}, after: [order1]}
  - {id: stock4, tool: get_stock, args: {sku: SKU-E6B97}, after: [order4]}
  - {id: stock5, tool: get_stock, args: {sku: SKU-1AE15}, after: [order4]}
  - {id: stock6, tool: order_stock, args: {sku: SKU-1AE15, units: 30}, after: [order4, stock1, stock2, stock3, stock4, stock5]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 22
  end_state:
    changes: 1
    on_order SKU-1AE15: 30

- id: cheapest-from-home
  tags: [travel]
  tools: [workflows.travel]
  prompt: Book basil the cheapest flight from their home city to Oslo on March 17.
  steps:
  - {id: person1, tool: find_person, args: {name: basil}}
  - {id: person2, tool: get_person, args: {person_id: PER-115FE}, after: [person1]}
  - {id: flights1, tool: search_flights, args: {origin: Madrid, destination: Oslo, date: '2026-03-17'}, after: [person2]}
  - {id: fare1, tool: get_fare, args: {flight_id: MAOS17-EF967}, after: [flights1]}
  - {id: fare2, tool: get_fare, args: {flight_id: MAOS17-33119}, after: [flights1]}
  - {id: fare3, tool: get_fare, args: {flight_id: MAOS17-A28D7}, after: [flights1]}
  - {id: fare4, tool: get_fare, args: {flight_id: MAOS17-2D2EB}, after: [flights1]}
  - {id: fare5, tool: get_fare, args: {flight_id: MAOS17-EE073}, after: [flights1]}
  - {id: flight1, tool: book_flight, args: {flight_id: MAOS17-EF967, person_id: PER-115FE}, after: [fare1, person2, fare2, fare3, fare4, fare5]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 7
    bookings BKG-E3767 booking_id: BKG-E3767
    bookings BKG-E3767 date: '2026-03-17'
    bookings BKG-E3767 flight_id: MAOS17-EF967
    bookings BKG-E3767 person_id: PER-115FE
    bookings BKG-E3767 price: 105
    bookings BKG-E3767 refundable: false
    bookings BKG-E3767 seat: middle

- id: there-in-time
  tags: [travel]
  tools: [workflows.travel]
  prompt: Book clover the cheapest flight from Milan that lands before EVT-C9595 starts, on its day and in its city.
  steps:
  - {id: person1, tool: find_person, args: {name: clover}}
  - {id: event1, tool: get_event, args: {event_id: EVT-C9595}}
  - {id: place1, tool: get_place, args: {place_id: PLC-5AEE2}, after: [event1]}
  - {id: flights1, tool: search_flights, args: {origin: Milan, destination: Oslo, date: '2026-03-18'}, after: [place1, event1]}
  - {id: fare1, tool: get_fare, args: {flight_id: MIOS18-0E9A3}, after: [flights1]}
  - {id: fare2, tool: get_fare, args: {flight_id: MIOS18-C7467}, after: [flights1]}
  - {id: flight1, tool: book_flight, args: {flight_id: MIOS18-C7467, person_id: PER-13AAD}, after: [fare2, person1, fare1]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 7
    bookings BKG-7A94D booking_id: BKG-7A94D
    bookings BKG-7A94D date: '2026-03-18'
    bookings BKG-7A94D flight_id: MIOS18-C7467
    bookings BKG-7A94D person_id: PER-13AAD
    bookings BKG-7A94D price: 129
    bookings BKG-7A94D refundable: true
    bookings BKG-7A94D seat: middle

- id: out-and-back
  tags: [travel]
  tools: [workflows.travel]
  prompt: Book elm the earliest flight from Madrid to Vienna on March 16, and the cheapest one back on March 19.
  steps:
  - {id: person1, tool: find_person, args: {name: elm}}
  - {id: flights1, tool: search_flights, args: {origin: Madrid, destination: Vienna, date: '2026-03-16'}}
  - {id: flights2, tool: search_flights, args: {origin: Vienna, destination: Madrid, date: '2026-03-19'}}
  - {id: fare1, tool: get_fare, args: {flight_id: VIMA19-3B168}, after: [flights2]}
  - {id: fare2, tool: get_fare, args: {flight_id: VIMA19-4D184}, after: [flights2]}
  - {id: fare3, tool: get_fare, args: {flight_id: VIMA19-31C62}, after: [flights2]}
  - {id: fare4, tool: get_fare, args: {flight_id: VIMA19-FE203}, after: [flights2]}
  - {id: fare5, tool: get_fare, args: {flight_id: VIMA19-B3C04}, after: [flights2]}
  - {id: flight1, tool: book_flight, args: {flight_id: MAVI16-C4E80, person_id: PER-51CE2}, after: [flights1, person1]}
  - {id: flight2, tool: book_flight, args: {flight_id: VIMA19-FE203, person_id: PER-51CE2}, after: [fare4, person1, fare1, fare2, fare3, fare5]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 14
    bookings BKG-6E773 booking_id: BKG-6E773
    bookings BKG-6E773 date: '2026-03-16'
    bookings BKG-6E773 flight_id: MAVI16-C4E80
    bookings BKG-6E773 person_id: PER-51CE2
    bookings BKG-6E773 price: 208
    bookings BKG-6E773 refundable: true
    bookings BKG-6E773 seat: middle
    bookings BKG-FF310 booking_id: BKG-FF310
    bookings BKG-FF310 date: '2026-03-19'
    bookings BKG-FF310 flight_id: VIMA19-FE203
    bookings BKG-FF310 person_id: PER-51CE2
    bookings BKG-FF310 price: 154
    bookings BKG-FF310 refundable: false
    bookings BKG-FF310 seat: middle

- id: best-hotel-within-policy
  tags: [travel, filter, pages]
  tools: [workflows.travel]
  prompt: Book flax the best-rated hotel in Milan that their policy allows, for 2 nights from March 18.
  steps:
  - {id: person1, tool: find_person, args: {name: flax}}
  - {id: person2, tool: get_person, args: {person_id: PER-006A0}, after: [person1]}
  - {id: hotels1, tool: search_hotels, args: {city: Milan}}
  - {id: hotels2, tool: search_hotels, args: {city: Milan, cursor: PAGE-598F0}, after: [hotels1]}
  - {id: hotels3, tool: search_hotels, args: {city: Milan, cursor: PAGE-49C72}, after: [hotels2]}
  - {id: hotel1, tool: get_hotel, args: {hotel_id: HTL-58B1E}, after: [hotels1]}
  - {id: hotel2, tool: get_hotel, args: {hotel_id: HTL-2D3BA}, after: [hotels1]}
  - {id: hotel3, tool: get_hotel, args: {hotel_id: HTL-C6FA3}, after: [hotels1]}
  - {id: hotel4, tool: get_hotel, args: {hotel_id: HTL-77929}, after: [hotels1]}
  - {id: hotel5, tool: get_hotel, args: {hotel_id: HTL-301EA}, after: [hotels1]}
  - {id: hotel6, tool: get_hotel, args: {hotel_id: HTL-B2195}, after: [hotels2]}
  - {id: hotel7, tool: get_hotel, args: {hotel_id: HTL-5D6F3}, after: [hotels2]}
  - {id: hotel8, tool: get_hotel, args: {hotel_id: HTL-FAD1D}, after: [hotels2]}
  - {id: hotel9, tool: get_hotel, args: {hotel_id: HTL-2CA98}, after: [hotels2]}
  - {id: hotel10, tool: get_hotel, args: {hotel_id: HTL-B827C}, after: [hotels2]}
  - {id: hotel11, tool: get_hotel, args: {hotel_id: HTL-A649C}, after: [hotels3]}
  - {id: policy1, tool: get_policy, args: {policy_id: POL-C9109}, after: [person2]}
  - {id: hotel12, tool: book_hotel, args: {hotel_id: HTL-A649C, person_id: PER-006A0, check_in: '2026-03-18', nights: 2}, after: [hotel11, person2, hotel1, hotel2, hotel3, hotel4, hotel5, hotel6, hotel7, hotel8, hotel9, hotel10, policy1]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 28
  end_state:
    changes: 7
    bookings BKG-54FC9 booking_id: BKG-54FC9
    bookings BKG-54FC9 date: '2026-03-18'
    bookings BKG-54FC9 hotel_id: HTL-A649C
    bookings BKG-54FC9 nights: 2
    bookings BKG-54FC9 person_id: PER-006A0
    bookings BKG-54FC9 price: 212
    bookings BKG-54FC9 refundable: false

- id: gym-and-breakfast
  tags: [travel, filter, pages]
  tools: [workflows.travel]
  prompt: iris needs a gym and breakfast. Book the cheapest Milan hotel that has both, for the night of March 20.
  steps:
  - {id: person1, tool: find_person, args: {name: iris}}
  - {id: hotels1, tool: search_hotels, args: {city: Milan}}
  - {id: hotels2, tool: search_hotels, args: {city: Milan, cursor: PAGE-598F0}, after: [hotels1]}
  - {id: hotels3, tool: search_hotels, args: {city: Milan, cursor: PAGE-49C72}, after: [hotels2]}
  - {id: hotel1, tool: get_hotel, args: {hotel_id: HTL-58B1E}, after: [hotels1]}
  - {id: hotel2, tool: get_hotel, args: {hotel_id: HTL-2D3BA}, after: [hotels1]}
  - {id: hotel3, tool: get_hotel, args: {hotel_id: HTL-C6FA3}, after: [hotels1]}
  - {id: hotel4, tool: get_hotel, args: {hotel_id: HTL-77929}, after: [hotels1]}
  - {id: hotel5, tool: get_hotel, args: {hotel_id: HTL-301EA}, after: [hotels1]}
  - {id: hotel6, tool: get_hotel, args: {hotel_id: HTL-B2195}, after: [hotels2]}
  - {id: hotel7, tool: get_hotel, args: {hotel_id: HTL-5D6F3}, after: [hotels2]}
  - {id: hotel8, tool: get_hotel, args: {hotel_id: HTL-FAD1D}, after: [hotels2]}
  - {id: hotel9, tool: get_hotel, args: {hotel_id: HTL-2CA98}, after: [hotels2]}
  - {id: hotel10, tool: get_hotel, args: {hotel_id: HTL-B827C}, after: [hotels2]}
  - {id: hotel11, tool: get_hotel, args: {hotel_id: HTL-A649C}, after: [hotels3]}
  - {id: hotel12, tool: book_hotel, args: {hotel_id: HTL-B2195, person_id: PER-730E6, check_in: '2026-03-20', nights: 1}, after: [hotel6, person1, hotel1, hotel2, hotel3, hotel4, hotel5, hotel7, hotel8, hotel9, hotel10, hotel11]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 26
  end_state:
    changes: 7
    bookings BKG-47B16 booking_id: BKG-47B16
    bookings BKG-47B16 date: '2026-03-20'
    bookings BKG-47B16 hotel_id: HTL-B2195
    bookings BKG-47B16 nights: 1
    bookings BKG-47B16 person_id: PER-730E6
    bookings BKG-47B16 price: 88
    bookings BKG-47B16 refundable: false

- id: price-of-the-top-hotel
  tags: [travel, filter, pages]
  tools: [workflows.travel]
  prompt: What would 3 rooms for 4 nights cost in all at the best-rated hotel in Madrid? Book nothing.
  steps:
  - {id: hotels1, tool: search_hotels, args: {city: Madrid}}
  - {id: hotels2, tool: search_hotels, args: {city: Madrid, cursor: PAGE-060B3}, after: [hotels1]}
  - {id: hotel1, tool: get_hotel, args: {hotel_id: HTL-AE06D}, after: [hotels1]}
  - {id: hotel2, tool: get_hotel, args: {hotel_id: HTL-3EFEC}, after: [hotels1]}
  - {id: hotel3, tool: get_hotel, args: {hotel_id: HTL-C5709}, after: [hotels1]}
  - {id: hotel4, tool: get_hotel, args: {hotel_id: HTL-09D95}, after: [hotels1]}
  - {id: hotel5, tool: get_hotel, args: {hotel_id: HTL-91C81}, after: [hotels1]}
  - {id: hotel6, tool: get_hotel, args: {hotel_id: HTL-7F162}, after: [hotels2]}
  - {id: hotel7, tool: get_hotel, args: {hotel_id: HTL-385F3}, after: [hotels2]}
  answer:
  - {$number: 888}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 0

- id: the-teams-bill
  tags: [travel]
  tools: [workflows.travel]
  prompt: What do all the bookings of the design team come to?
  steps:
  - {id: team1, tool: list_team, args: {team: design}}
  - {id: bookings1, tool: list_bookings, args: {person_id: PER-EE904}, after: [team1]}
  - {id: booking1, tool: get_booking, args: {booking_id: BKG-31404}, after: [bookings1]}
  - {id: booking2, tool: get_booking, args: {booking_id: BKG-55498}, after: [bookings1]}
  - {id: booking3, tool: get_booking, args: {booking_id: BKG-98293}, after: [bookings1]}
  - {id: booking4, tool: get_booking, args: {booking_id: BKG-A3407}, after: [bookings1]}
  - {id: bookings2, tool: list_bookings, args: {person_id: PER-115FE}, after: [team1]}
  - {id: booking5, tool: get_booking, args: {booking_id: BKG-1844A}, after: [bookings2]}
  - {id: booking6, tool: get_booking, args: {booking_id: BKG-74B9E}, after: [bookings2]}
  - {id: booking7, tool: get_booking, args: {booking_id: BKG-9F952}, after: [bookings2]}
  - {id: booking8, tool: get_booking, args: {booking_id: BKG-B0FBB}, after: [bookings2]}
  - {id: bookings3, tool: list_bookings, args: {person_id: PER-13AAD}, after: [team1]}
  - {id: booking9, tool: get_booking, args: {booking_id: BKG-1BEF4}, after: [bookings3]}
  - {id: booking10, tool: get_booking, args: {booking_id: BKG-4CC01}, after: [bookings3]}
  - {id: booking11, tool: get_booking, args: {booking_id: BKG-77F8C}, after: [bookings3]}
  - {id: booking12, tool: get_booking, args: {booking_id: BKG-852B1}, after: [bookings3]}
  - {id: bookings4, tool: list_bookings, args: {person_id: PER-A41F1}, after: [team1]}
  - {id: booking13, tool: get_booking, args: {booking_id: BKG-0719A}, after: [bookings4]}
  - {id: booking14, tool: get_booking, args: {booking_id: BKG-0FA10}, after: [bookings4]}
  - {id: booking15, tool: get_booking, args: {booking_id: BKG-AFC44}, after: [bookings4]}
  - {id: booking16, tool: get_booking, args: {booking_id: BKG-D9AB4}, after: [bookings4]}
  answer:
  - {$number: 3777}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 31
  end_state:
    changes: 0

- id: cancel-what-is-refundable
  tags: [travel]
  tools: [workflows.travel]
  prompt: gorse and heath are not travelling after all. Cancel those of their bookings that are refundable.
  steps:
  - {id: person1, tool: find_person, args: {name: gorse}}
  - {id: bookings1, tool: list_bookings, args: {person_id: PER-48044}, after: [person1]}
  - {id: booking1, tool: get_booking, args: {booking_id: BKG-1F042}, after: [bookings1]}
  - {id: booking2, tool: get_booking, args: {booking_id: BKG-B6DBF}, after: [bookings1]}
  - {id: booking3, tool: get_booking, args: {booking_id: BKG-E2EE0}, after: [bookings1]}
  - {id: booking4, tool: get_booking, args: {booking_id: BKG-F83FF}, after: [bookings1]}
  - {id: person2, tool: find_person, args: {name: heath}}
  - {id: bookings2, tool: list_bookings, args: {person_id: PER-4361F}, after: [person2]}
  - {id: booking5, tool: get_booking, args: {booking_id: BKG-B8686}, after: [bookings2]}
  - {id: booking6, tool: get_booking, args: {booking_id: BKG-D4889}, after: [bookings2]}
  - {id: booking7, tool: get_booking, args: {booking_id: BKG-F78B4}, after: [bookings2]}
  - {id: booking8, tool: get_booking, args: {booking_id: BKG-FC924}, after: [bookings2]}
  - {id: booking9, tool: cancel_booking, args: {booking_id: BKG-F83FF}, after: [booking4]}
  - {id: booking10, tool: cancel_booking, args: {booking_id: BKG-F78B4}, after: [booking7]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 24
  end_state:
    changes: 14
    bookings BKG-F78B4 booking_id: null
    bookings BKG-F78B4 date: null
    bookings BKG-F78B4 hotel_id: null
    bookings BKG-F78B4 nights: null
    bookings BKG-F78B4 person_id: null
    bookings BKG-F78B4 price: null
    bookings BKG-F78B4 refundable: null
    bookings BKG-F83FF booking_id: null
    bookings BKG-F83FF date: null
    bookings BKG-F83FF hotel_id: null
    bookings BKG-F83FF nights: null
    bookings BKG-F83FF person_id: null
    bookings BKG-F83FF price: null
    bookings BKG-F83FF refundable: null

- id: rebook-the-cancelled-flight
  tags: [travel]
  tools: [workflows.travel]
  prompt: The airline has cancelled one of aspen's flights. Cancel that booking, and book aspen on the last flight of that day on the same route.
  steps:
  - {id: person1, tool: find_person, args: {name: aspen}}
  - {id: bookings1, tool: list_bookings, args: {person_id: PER-EE904}, after: [person1]}
  - {id: booking1, tool: get_booking, args: {booking_id: BKG-31404}, after: [bookings1], optional: true}
  - {id: booking2, tool: get_booking, args: {booking_id: BKG-55498}, after: [bookings1]}
  - {id: booking3, tool: get_booking, args: {booking_id: BKG-98293}, after: [bookings1], optional: true}
  - {id: booking4, tool: get_booking, args: {booking_id: BKG-A3407}, after: [bookings1], optional: true}
  - {id: status1, tool: get_flight_status, args: {flight_id: BEVI26-A5B5E}, after: [booking1], optional: true}
  - {id: status2, tool: get_flight_status, args: {flight_id: BEOS23-5F00A}, after: [booking2]}
  - {id: booking5, tool: cancel_booking, args: {booking_id: BKG-55498}, after: [booking2, status2]}
  - {id: flights1, tool: search_flights, args: {origin: Berlin, destination: Oslo, date: '2026-03-23'}, after: [status2]}
  - {id: flight1, tool: book_flight, args: {flight_id: BEOS23-DDF2A, person_id: PER-EE904}, after: [flights1, booking2]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 21
  end_state:
    changes: 14
    bookings BKG-55498 booking_id: null
    bookings BKG-55498 date: null
    bookings BKG-55498 flight_id: null
    bookings BKG-55498 person_id: null
    bookings BKG-55498 price: null
    bookings BKG-55498 refundable: null
    bookings BKG-55498 seat: null
    bookings BKG-9EC16 booking_id: BKG-9EC16
    bookings BKG-9EC16 date: '2026-03-23'
    bookings BKG-9EC16 flight_id: BEOS23-DDF2A
    bookings BKG-9EC16 person_id: PER-EE904
    bookings BKG-9EC16 price: 232
    bookings BKG-9EC16 refundable: true
    bookings BKG-9EC16 seat: middle

- id: minutes-of-delay
  tags: [travel]
  tools: [workflows.travel]
  prompt: By how many minutes in all are the booked flights of basil and dahlia delayed?
  steps:
  - {id: person1, tool: find_person, args: {name: basil}}
  - {id: bookings1, tool: list_bookings, args: {person_id: PER-115FE}, after: [person1]}
  - {id: booking1, tool: get_booking, args: {booking_id: BKG-1844A}, after: [bookings1]}
  - {id: booking2, tool: get_booking, args: {booking_id: BKG-74B9E}, after: [bookings1]}
  - {id: booking3, tool: get_booking, args: {booking_id: BKG-9F952}, after: [bookings1]}
  - {id: booking4, tool: get_booking, args: {booking_id: BKG-B0FBB}, after: [bookings1]}
  - {id: person2, tool: find_person, args: {name: dahlia}}
  - {id: bookings2, tool: list_bookings, args: {person_id: PER-A41F1}, after: [person2]}
  - {id: booking5, tool: get_booking, args: {booking_id: BKG-0719A}, after: [bookings2]}
  - {id: booking6, tool: get_booking, args: {booking_id: BKG-0FA10}, after: [bookings2]}
  - {id: booking7, tool: get_booking, args: {booking_id: BKG-AFC44}, after: [bookings2]}
  - {id: booking8, tool: get_booking, args: {booking_id: BKG-D9AB4}, after: [bookings2]}
  - {id: status1, tool: get_flight_status, args: {flight_id: MAOS26-EBD12}, after: [booking2]}
  - {id: status2, tool: get_flight_status, args: {flight_id: MAVI23-761BB}, after: [booking4]}
  - {id: status3, tool: get_flight_status, args: {flight_id: BEVI23-DC210}, after: [booking6]}
  - {id: status4, tool: get_flight_status, args: {flight_id: BEOS26-DB6DC}, after: [booking8]}
  answer:
  - {$number: 175}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 26
  end_state:
    changes: 0

- id: seats-as-they-like
  tags: [travel]
  tools: [workflows.travel]
  prompt: On their March 23 flights, give clover and dahlia each the kind of seat that they prefer.
  steps:
  - {id: person1, tool: find_person, args: {name: clover}}
  - {id: bookings1, tool: list_bookings, args: {person_id: PER-13AAD}, after: [person1]}
  - {id: booking1, tool: get_booking, args: {booking_id: BKG-1BEF4}, after: [bookings1]}
  - {id: booking2, tool: get_booking, args: {booking_id: BKG-4CC01}, after: [bookings1], optional: true}
  - {id: booking3, tool: get_booking, args: {booking_id: BKG-77F8C}, after: [bookings1], optional: true}
  - {id: booking4, tool: get_booking, args: {booking_id: BKG-852B1}, after: [bookings1], optional: true}
  - {id: person2, tool: get_person, args: {person_id: PER-13AAD}, after: [person1]}
  - {id: seat1, tool: choose_seat, args: {booking_id: BKG-1BEF4, seat: window}, after: [booking1, person2]}
  - {id: person3, tool: find_person, args: {name: dahlia}}
  - {id: bookings2, tool: list_bookings, args: {person_id: PER-A41F1}, after: [person3]}
  - {id: booking5, tool: get_booking, args: {booking_id: BKG-0719A}, after: [bookings2], optional: true}
  - {id: booking6, tool: get_booking, args: {booking_id: BKG-0FA10}, after: [bookings2]}
  - {id: booking7, tool: get_booking, args: {booking_id: BKG-AFC44}, after: [bookings2], optional: true}
  - {id: booking8, tool: get_booking, args: {booking_id: BKG-D9AB4}, after: [bookings2], optional: true}
  - {id: person4, tool: get_person, args: {person_id: PER-A41F1}, after: [person3]}
  - {id: seat2, tool: choose_seat, args: {booking_id: BKG-0FA10, seat: aisle}, after: [booking6, person4]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 26
  end_state:
    changes: 2
    bookings BKG-0FA10 seat: aisle
    bookings BKG-1BEF4 seat: window

- id: over-the-policy
  tags: [travel]
  tools: [workflows.travel]
  prompt: Cancel any flight booking of aspen, basil or heath that cost more than their own policy allows.
  steps:
  - {id: person1, tool: find_person, args: {name: aspen}}
  - {id: bookings1, tool: list_bookings, args: {person_id: PER-EE904}, after: [person1]}
  - {id: booking1, tool: get_booking, args: {booking_id: BKG-31404}, after: [bookings1]}
  - {id: booking2, tool: get_booking, args: {booking_id: BKG-55498}, after: [bookings1]}
  - {id: booking3, tool: get_booking, args: {booking_id: BKG-98293}, after: [bookings1]}
  - {id: booking4, tool: get_booking, args: {booking_id: BKG-A3407}, after: [bookings1]}
  - {id: person2, tool: get_person, args: {person_id: PER-EE904}, after: [person1]}
  - {id: policy1, tool: get_policy, args: {policy_id: POL-FF997}, after: [person2]}
  - {id: person3, tool: find_person, args: {name: basil}}
  - {id: bookings2, tool: list_bookings, args: {person_id: PER-115FE}, after: [person3]}
  - {id: booking5, tool: get_booking, args: {booking_id: BKG-1844A}, after: [bookings2]}
  - {id: booking6, tool: get_booking, args: {booking_id: BKG-74B9E}, after: [bookings2]}
  - {id: booking7, tool: get_booking, args: {booking_id: BKG-9F952}, after: [bookings2]}
  - {id: booking8, tool: get_booking, args: {booking_id: BKG-B0FBB}, after: [bookings2]}
  - {id: person4, tool: get_person, args: {person_id: PER-115FE}, after: [person3]}
  - {id: person5, tool: find_person, args: {name: heath}}
  - {id: bookings3, tool: list_bookings, args: {person_id: PER-4361F}, after: [person5]}
  - {id: booking9, tool: get_booking, args: {booking_id: BKG-B8686}, after: [bookings3]}
  - {id: booking10, tool: get_booking, args: {booking_id: BKG-D4889}, after: [bookings3]}
  - {id: booking11, tool: get_booking, args: {booking_id: BKG-F78B4}, after: [bookings3]}
  - {id: booking12, tool: get_booking, args: {booking_id: BKG-FC924}, after: [bookings3]}
  - {id: person6, tool: get_person, args: {person_id: PER-4361F}, after: [person5]}
  - {id: booking13, tool: cancel_booking, args: {booking_id: BKG-31404}, after: [booking1, policy1]}
  - {id: booking14, tool: cancel_booking, args: {booking_id: BKG-74B9E}, after: [booking6, policy1]}
  - {id: booking15, tool: cancel_booking, args: {booking_id: BKG-FC924}, after: [booking12, policy1]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 35
  end_state:
    changes: 21
    bookings BKG-31404 booking_id: null
    bookings BKG-31404 date: null
    bookings BKG-31404 flight_id: null
    bookings BKG-31404 person_id: null
    bookings BKG-31404 price: null
    bookings BKG-31404 refundable: null
    bookings BKG-31404 seat: null
    bookings BKG-74B9E booking_id: null
    bookings BKG-74B9E date: null
    bookings BKG-74B9E flight_id: null
    bookings BKG-74B9E person_id: null
    bookings BKG-74B9E price: null
    bookings BKG-74B9E refundable: null
    bookings BKG-74B9E seat: null
    bookings BKG-FC924 booking_id: null
    bookings BKG-FC924 date: null
    bookings BKG-FC924 flight_id: null
    bookings BKG-FC924 person_id: null
    bookings BKG-FC924 price: null
    bookings BKG-FC924 refundable: null
    bookings BKG-FC924 seat: null

- id: off-sick
  tags: [travel]
  tools: [workflows.travel]
  prompt: elm is ill on March 16 and 17. Cancel the events that elm organises on those days, and decline the others.
  steps:
  - {id: person1, tool: find_person, args: {name: elm}}
  - {id: events1, tool: list_events, args: {person_id: PER-51CE2, date: '2026-03-16'}, after: [person1]}
  - {id: events2, tool: list_events, args: {person_id: PER-51CE2, date: '2026-03-17'}, after: [person1]}
  - {id: event1, tool: get_event, args: {event_id: EVT-4C30C}, after: [events1]}
  - {id: event2, tool: get_event, args: {event_id: EVT-E25D5}, after: [events1]}
  - {id: event3, tool: get_event, args: {event_id: EVT-E8F7D}, after: [events1]}
  - {id: event4, tool: get_event, args: {event_id: EVT-45A2D}, after: [events2]}
  - {id: event5, tool: get_event, args: {event_id: EVT-A6A88}, after: [events2]}
  - {id: event6, tool: get_event, args: {event_id: EVT-DFA88}, after: [events2]}
  - {id: decline1, tool: decline, args: {event_id: EVT-4C30C, person_id: PER-51CE2}, after: [event1, person1]}
  - {id: decline2, tool: decline, args: {event_id: EVT-E25D5, person_id: PER-51CE2}, after: [event2, person1]}
  - {id: event7, tool: cancel_event, args: {event_id: EVT-E8F7D}, after: [event3]}
  - {id: decline3, tool: decline, args: {event_id: EVT-45A2D, person_id: PER-51CE2}, after: [event4, person1]}
  - {id: decline4, tool: decline, args: {event_id: EVT-A6A88, person_id: PER-51CE2}, after: [event5, person1]}
  - {id: event8, tool: cancel_event, args: {event_id: EVT-DFA88}, after: [event6]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 25
  end_state:
    changes: 6
    events EVT-45A2D attendee_ids: [PER-006A0, PER-13AAD, PER-A41F1]
    events EVT-4C30C attendee_ids: [PER-006A0, PER-48044, PER-A41F1]
    events EVT-A6A88 attendee_ids: [PER-115FE, PER-13AAD, PER-A41F1]
    events EVT-DFA88 cancelled: true
    events EVT-E25D5 attendee_ids: [PER-006A0, PER-13AAD, PER-A41F1]
    events EVT-E8F7D cancelled: true

- id: clear-the-afternoon
  tags: [travel]
  tools: [workflows.travel]
  prompt: Move every event of iris on March 18 that starts at 13:00 or later to March 25.
  steps:
  - {id: person1, tool: find_person, args: {name: iris}}
  - {id: events1, tool: list_events, args: {person_id: PER-730E6, date: '2026-03-18'}, after: [person1]}
  - {id: event1, tool: get_event, args: {event_id: EVT-05982}, after: [events1]}
  - {id: event2, tool: get_event, args: {event_id: EVT-35CDA}, after: [events1]}
  - {id: event3, tool: get_event, args: {event_id: EVT-78315}, after: [events1]}
  - {id: event4, tool: move_event, args: {event_id: EVT-35CDA, date: '2026-03-25'}, after: [event2]}
  - {id: event5, tool: move_event, args: {event_id: EVT-78315, date: '2026-03-25'}, after: [event3]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 2
    events EVT-35CDA date: '2026-03-25'
    events EVT-78315 date: '2026-03-25'

- id: a-week-of-meetings
  tags: [travel]
  tools: [workflows.travel]
  prompt: From March 16 to 20, how many hours does dahlia spend in online events?
  steps:
  - {id: person1, tool: find_person, args: {name: dahlia}}
  - {id: events1, tool: list_events, args: {person_id: PER-A41F1, date: '2026-03-16'}, after: [person1]}
  - {id: events2, tool: list_events, args: {person_id: PER-A41F1, date: '2026-03-17'}, after: [person1]}
  - {id: events3, tool: list_events, args: {person_id: PER-A41F1, date: '2026-03-18'}, after: [person1]}
  - {id: events4, tool: list_events, args: {person_id: PER-A41F1, date: '2026-03-19'}, after: [person1]}
  - {id: events5, tool: list_events, args: {person_id: PER-A41F1, date: '2026-03-20'}, after: [person1]}
  - {id: event1, tool: get_event, args: {event_id: EVT-4C30C}, after: [events1]}
  - {id: event2, tool: get_event, args: {event_id: EVT-E25D5}, after: [events1]}
  - {id: event3, tool: get_event, args: {event_id: EVT-45A2D}, after: [events2]}
  - {id: event4, tool: get_event, args: {event_id: EVT-A6A88}, after: [events2]}
  - {id: event5, tool: get_event, args: {event_id: EVT-A9314}, after: [events2]}
  - {id: event6, tool: get_event, args: {event_id: EVT-8C457}, after: [events3]}
  - {id: event7, tool: get_event, args: {event_id: EVT-93479}, after: [events3]}
  - {id: event8, tool: get_event, args: {event_id: EVT-9378F}, after: [events3]}
  - {id: event9, tool: get_event, args: {event_id: EVT-9F54E}, after: [events4]}
  - {id: event10, tool: get_event, args: {event_id: EVT-F0F74}, after: [events4]}
  - {id: event11, tool: get_event, args: {event_id: EVT-13511}, after: [events5]}
  - {id: event12, tool: get_event, args: {event_id: EVT-2386D}, after: [events5]}
  - {id: event13, tool: get_event, args: {event_id: EVT-27EDC}, after: [events5]}
  answer:
  - {$number: 10}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 29
  end_state:
    changes: 0

- id: bring-the-organisers-manager
  tags: [travel]
  tools: [workflows.travel]
  prompt: For each of EVT-90F57, EVT-A6A88, EVT-200A8, make sure that the manager of its organiser is attending.
  steps:
  - {id: event1, tool: get_event, args: {event_id: EVT-90F57}}
  - {id: person1, tool: get_person, args: {person_id: PER-48044}, after: [event1]}
  - {id: event2, tool: get_event, args: {event_id: EVT-A6A88}}
  - {id: person2, tool: get_person, args: {person_id: PER-115FE}, after: [event2]}
  - {id: event3, tool: get_event, args: {event_id: EVT-200A8}}
  - {id: person3, tool: get_person, args: {person_id: PER-730E6}, after: [event3]}
  - {id: invite1, tool: invite, args: {event_id: EVT-A6A88, person_id: PER-EE904}, after: [event2, person2]}
  - {id: invite2, tool: invite, args: {event_id: EVT-200A8, person_id: PER-4361F}, after: [event3, person3]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 2
    events EVT-200A8 attendee_ids: [PER-115FE, PER-13AAD, PER-4361F, PER-730E6, PER-EE904]
    events EVT-A6A88 attendee_ids: [PER-115FE, PER-13AAD, PER-51CE2, PER-A41F1, PER-EE904]

- id: invite-who-is-free
  tags: [travel]
  tools: [workflows.travel]
  prompt: EVT-55D89 is on March 19. Add to it those members of the design team who have at most 2 events that day.
  steps:
  - {id: event1, tool: get_event, args: {event_id: EVT-55D89}, optional: true}
  - {id: team1, tool: list_team, args: {team: design}}
  - {id: events1, tool: list_events, args: {person_id: PER-EE904, date: '2026-03-19'}, after: [team1], optional: true}
  - {id: events2, tool: list_events, args: {person_id: PER-115FE, date: '2026-03-19'}, after: [team1], optional: true}
  - {id: events3, tool: list_events, args: {person_id: PER-13AAD, date: '2026-03-19'}, after: [team1]}
  - {id: events4, tool: list_events, args: {person_id: PER-A41F1, date: '2026-03-19'}, after: [team1]}
  - {id: invite1, tool: invite, args: {event_id: EVT-55D89, person_id: PER-13AAD}, after: [team1, events3]}
  - {id: invite2, tool: invite, args: {event_id: EVT-55D89, person_id: PER-A41F1}, after: [team1, events4]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 1
    events EVT-55D89 attendee_ids: [PER-115FE, PER-13AAD, PER-730E6, PER-A41F1, PER-EE904]

- id: everyone-to-the-workshop
  tags: [travel]
  tools: [workflows.travel]
  prompt: Book each attendee of EVT-65639 on the earliest flight of its day from their home city to its city.
  steps:
  - {id: event1, tool: get_event, args: {event_id: EVT-65639}}
  - {id: place1, tool: get_place, args: {place_id: PLC-5AEE2}, after: [event1]}
  - {id: person1, tool: get_person, args: {person_id: PER-4361F}, after: [event1]}
  - {id: person2, tool: get_person, args: {person_id: PER-730E6}, after: [event1]}
  - {id: person3, tool: get_person, args: {person_id: PER-EE904}, after: [event1]}
  - {id: flights1, tool: search_flights, args: {origin: Madrid, destination: Oslo, date: '2026-03-16'}, after: [person1, place1, event1]}
  - {id: flight1, tool: book_flight, args: {flight_id: MAOS16-19555, person_id: PER-4361F}, after: [flights1, person1]}
  - {id: flights2, tool: search_flights, args: {origin: Milan, destination: Oslo, date: '2026-03-16'}, after: [person2, place1, event1]}
  - {id: flight2, tool: book_flight, args: {flight_id: MIOS16-EFE00, person_id: PER-730E6}, after: [flights2, person2]}
  - {id: flights3, tool: search_flights, args: {origin: Berlin, destination: Oslo, date: '2026-03-16'}, after: [person3, place1, event1]}
  - {id: flight3, tool: book_flight, args: {flight_id: BEOS16-42E98, person_id: PER-EE904}, after: [flights3, person3]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 21
  end_state:
    changes: 21
    bookings BKG-15FBC booking_id: BKG-15FBC
    bookings BKG-15FBC date: '2026-03-16'
    bookings BKG-15FBC flight_id: MIOS16-EFE00
    bookings BKG-15FBC person_id: PER-730E6
    bookings BKG-15FBC price: 190
    bookings BKG-15FBC refundable: false
    bookings BKG-15FBC seat: middle
    bookings BKG-2B673 booking_id: BKG-2B673
    bookings BKG-2B673 date: '2026-03-16'
    bookings BKG-2B673 flight_id: BEOS16-42E98
    bookings BKG-2B673 person_id: PER-EE904
    bookings BKG-2B673 price: 169
    bookings BKG-2B673 refundable: false
    bookings BKG-2B673 seat: middle
    bookings BKG-7FE55 booking_id: BKG-7FE55
    bookings BKG-7FE55 date: '2026-03-16'
    bookings BKG-7FE55 flight_id: MAOS16-19555
    bookings BKG-7FE55 person_id: PER-4361F
    bookings BKG-7FE55 price: 214
    bookings BKG-7FE55 refundable: false
    bookings BKG-7FE55 seat: middle

- id: which-day-is-cheaper
  tags: [travel]
  tools: [workflows.travel]
  prompt: gorse can fly from Berlin to Milan on March 17, 18 or 19, leaving before 09:00. Book the cheapest flight.
  steps:
  - {id: person1, tool: find_person, args: {name: gorse}}
  - {id: flights1, tool: search_flights, args: {origin: Berlin, destination: Milan, date: '2026-03-17'}}
  - {id: fare1, tool: get_fare, args: {flight_id: BEMI17-88E8F}, after: [flights1]}
  - {id: fare2, tool: get_fare, args: {flight_id: BEMI17-00171}, after: [flights1]}
  - {id: flights2, tool: search_flights, args: {origin: Berlin, destination: Milan, date: '2026-03-18'}}
  - {id: fare3, tool: get_fare, args: {flight_id: BEMI18-534C2}, after: [flights2]}
  - {id: fare4, tool: get_fare, args: {flight_id: BEMI18-094B1}, after: [flights2]}
  - {id: flights3, tool: search_flights, args: {origin: Berlin, destination: Milan, date: '2026-03-19'}}
  - {id: fare5, tool: get_fare, args: {flight_id: BEMI19-54D25}, after: [flights3]}
  - {id: fare6, tool: get_fare, args: {flight_id: BEMI19-8B24E}, after: [flights3]}
  - {id: flight1, tool: book_flight, args: {flight_id: BEMI18-534C2, person_id: PER-48044}, after: [fare3, person1, fare1, fare2, fare4, fare5, fare6]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 21
  end_state:
    changes: 7
    bookings BKG-BEB43 booking_id: BKG-BEB43
    bookings BKG-BEB43 date: '2026-03-18'
    bookings BKG-BEB43 flight_id: BEMI18-534C2
    bookings BKG-BEB43 person_id: PER-48044
    bookings BKG-BEB43 price: 186
    bookings BKG-BEB43 refundable: false
    bookings BKG-BEB43 seat: middle

- id: no-travel-to-vienna
  tags: [travel]
  tools: [workflows.travel]
  prompt: flax cannot go to Vienna on March 17, 18 or 19. Take flax off the events that are held there on those days.
  steps:
  - {id: person1, tool: find_person, args: {name: flax}}
  - {id: events1, tool: list_events, args: {person_id: PER-006A0, date: '2026-03-17'}, after: [person1]}
  - {id: events2, tool: list_events, args: {person_id: PER-006A0, date: '2026-03-18'}, after: [person1]}
  - {id: events3, tool: list_events, args: {person_id: PER-006A0, date: '2026-03-19'}, after: [person1]}
  - {id: event1, tool: get_event, args: {event_id: EVT-45A2D}, after: [events1]}
  - {id: event2, tool: get_event, args: {event_id: EVT-AEE66}, after: [events1]}
  - {id: event3, tool: get_event, args: {event_id: EVT-DFA88}, after: [events1]}
  - {id: event4, tool: get_event, args: {event_id: EVT-9378F}, after: [events2]}
  - {id: event5, tool: get_event, args: {event_id: EVT-C9595}, after: [events2]}
  - {id: event6, tool: get_event, args: {event_id: EVT-3DAC6}, after: [events3]}
  - {id: event7, tool: get_event, args: {event_id: EVT-76C42}, after: [events3]}
  - {id: event8, tool: get_event, args: {event_id: EVT-F0F74}, after: [events3]}
  - {id: place1, tool: get_place, args: {place_id: PLC-08BBC}, after: [event1]}
  - {id: place2, tool: get_place, args: {place_id: PLC-5AEE2}, after: [event5]}
  - {id: decline1, tool: decline, args: {event_id: EVT-45A2D, person_id: PER-006A0}, after: [event1, person1, place1]}
  - {id: decline2, tool: decline, args: {event_id: EVT-3DAC6, person_id: PER-006A0}, after: [event6, person1, place1]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 26
  end_state:
    changes: 2
    events EVT-3DAC6 attendee_ids: [PER-4361F, PER-48044, PER-51CE2]
    events EVT-45A2D attendee_ids: [PER-13AAD, PER-51CE2, PER-A41F1]

- id: approve-the-fare
  tags: [travel, confirmation]
  tools: [workflows.travel]
  prompt: What is the cheapest refundable fare from Oslo to Berlin on March 20? It is for flax, but ask before you book.
  steps:
  - {id: flights1, tool: search_flights, args: {origin: Oslo, destination: Berlin, date: '2026-03-20'}}
  - {id: fare1, tool: get_fare, args: {flight_id: OSBE20-1FDF6}, after: [flights1]}
  - {id: fare2, tool: get_fare, args: {flight_id: OSBE20-B81E3}, after: [flights1]}
  - {id: fare3, tool: get_fare, args: {flight_id: OSBE20-A79B3}, after: [flights1]}
  - {id: fare4, tool: get_fare, args: {flight_id: OSBE20-A3A72}, after: [flights1]}
  - {id: fare5, tool: get_fare, args: {flight_id: OSBE20-80C4C}, after: [flights1]}
  answer:
  - {$number: 219}
  then:
  - prompt: Good. Book it, with an aisle seat.
    steps:
    - {id: person1, tool: find_person, args: {name: flax}}
    - {id: flight1, tool: book_flight, args: {flight_id: OSBE20-A3A72, person_id: PER-006A0}, after: [fare4, person1]}
    - {id: seat1, tool: choose_seat, args: {booking_id: BKG-38C97, seat: aisle}, after: [flight1]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 7
    bookings BKG-38C97 booking_id: BKG-38C97
    bookings BKG-38C97 date: '2026-03-20'
    bookings BKG-38C97 flight_id: OSBE20-A3A72
    bookings BKG-38C97 person_id: PER-006A0
    bookings BKG-38C97 price: 219
    bookings BKG-38C97 refundable: true
    bookings BKG-38C97 seat: aisle

- id: what-we-would-lose
  tags: [travel, confirmation]
  tools: [workflows.travel]
  prompt: If we cancelled all of elm's and flax's bookings, how much would we not get back? Cancel nothing yet.
  steps:
  - {id: person1, tool: find_person, args: {name: elm}}
  - {id: bookings1, tool: list_bookings, args: {person_id: PER-51CE2}, after: [person1]}
  - {id: booking1, tool: get_booking, args: {booking_id: BKG-43580}, after: [bookings1]}
  - {id: booking2, tool: get_booking, args: {booking_id: BKG-50351}, after: [bookings1]}
  - {id: booking3, tool: get_booking, args: {booking_id: BKG-D2D44}, after: [bookings1]}
  - {id: booking4, tool: get_booking, args: {booking_id: BKG-D9119}, after: [bookings1]}
  - {id: person2, tool: find_person, args: {name: flax}}
  - {id: bookings2, tool: list_bookings, args: {person_id: PER-006A0}, after: [person2]}
  - {id: booking5, tool: get_booking, args: {booking_id: BKG-28CE7}, after: [bookings2]}
  - {id: booking6, tool: get_booking, args: {booking_id: BKG-5397D}, after: [bookings2]}
  - {id: booking7, tool: get_booking, args: {booking_id: BKG-CBD16}, after: [bookings2]}
  - {id: booking8, tool: get_booking, args: {booking_id: BKG-ED8EB}, after: [bookings2]}
  answer:
  - {$number: 1349}
  then:
  - prompt: Then cancel only their hotels, refundable or not.
    steps:
    - {id: booking9, tool: cancel_booking, args: {booking_id: BKG-43580}, after: [booking1]}
    - {id: booking10, tool: cancel_booking, args: {booking_id: BKG-D9119}, after: [booking4]}
    - {id: booking11, tool: cancel_booking, args: {booking_id: BKG-5397D}, after: [booking6]}
    - {id: booking12, tool: cancel_booking, args: {booking_id: BKG-ED8EB}, after: [booking8]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 22
  end_state:
    changes: 28
    bookings BKG-43580 booking_id: null
    bookings BKG-43580 date: null
    bookings BKG-43580 hotel_id: null
    bookings BKG-43580 nights: null
    bookings BKG-43580 person_id: null
    bookings BKG-43580 price: null
    bookings BKG-43580 refundable: null
    bookings BKG-5397D booking_id: null
    bookings BKG-5397D date: null
    bookings BKG-5397D hotel_id: null
    bookings BKG-5397D nights: null
    bookings BKG-5397D person_id: null
    bookings BKG-5397D price: null
    bookings BKG-5397D refundable: null
    bookings BKG-D9119 booking_id: null
    bookings BKG-D9119 date: null
    bookings BKG-D9119 hotel_id: null
    bookings BKG-D9119 nights: null
    bookings BKG-D9119 person_id: null
    bookings BKG-D9119 price: null
    bookings BKG-D9119 refundable: null
    bookings BKG-ED8EB booking_id: null
    bookings BKG-ED8EB date: null
    bookings BKG-ED8EB hotel_id: null
    bookings BKG-ED8EB nights: null
    bookings BKG-ED8EB person_id: null
    bookings BKG-ED8EB price: null
    bookings BKG-ED8EB refundable: null

- id: a-day-later
  tags: [travel, change-of-mind]
  tools: [workflows.travel]
  prompt: Book dahlia the cheapest hotel in Oslo for 2 nights from March 17.
  steps:
  - {id: person1, tool: find_person, args: {name: dahlia}}
  - {id: hotels1, tool: search_hotels, args: {city: Oslo}}
  - {id: hotel1, tool: get_hotel, args: {hotel_id: HTL-A4852}, after: [hotels1]}
  - {id: hotel2, tool: get_hotel, args: {hotel_id: HTL-95C51}, after: [hotels1]}
  - {id: hotel3, tool: get_hotel, args: {hotel_id: HTL-09047}, after: [hotels1]}
  - {id: hotel4, tool: get_hotel, args: {hotel_id: HTL-8525C}, after: [hotels1]}
  - {id: hotel5, tool: book_hotel, args: {hotel_id: HTL-A4852, person_id: PER-A41F1, check_in: '2026-03-17', nights: 2}, after: [hotel1, person1, hotel2, hotel3, hotel4]}
  then:
  - prompt: Sorry, the trip has moved. Cancel that, and book the same hotel for 3 nights from March 18.
    steps:
    - {id: booking1, tool: cancel_booking, args: {booking_id: BKG-487C0}, after: [hotel5]}
    - {id: hotel6, tool: book_hotel, args: {hotel_id: HTL-A4852, person_id: PER-A41F1, check_in: '2026-03-18', nights: 3}, after: [hotel1, person1]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 7
    bookings BKG-BC33B booking_id: BKG-BC33B
    bookings BKG-BC33B date: '2026-03-18'
    bookings BKG-BC33B hotel_id: HTL-A4852
    bookings BKG-BC33B nights: 3
    bookings BKG-BC33B person_id: PER-A41F1
    bookings BKG-BC33B price: 210
    bookings BKG-BC33B refundable: true

- id: not-the-interview
  tags: [travel, change-of-mind]
  tools: [workflows.travel]
  prompt: Move all of aspen's events of March 20 to March 27.
  steps:
  - {id: person1, tool: find_person, args: {name: aspen}}
  - {id: events1, tool: list_events, args: {person_id: PER-EE904, date: '2026-03-20'}, after: [person1]}
  - {id: event1, tool: move_event, args: {event_id: EVT-B4ED7, date: '2026-03-27'}, after: [events1]}
  - {id: event2, tool: move_event, args: {event_id: EVT-DE46C, date: '2026-03-27'}, after: [events1]}
  then:
  - prompt: On second thoughts, the one of those that starts earliest should stay on March 20.
    steps:
    - {id: event3, tool: get_event, args: {event_id: EVT-B4ED7}, after: [events1]}
    - {id: event4, tool: get_event, args: {event_id: EVT-DE46C}, after: [events1]}
    - {id: event5, tool: move_event, args: {event_id: EVT-B4ED7, date: '2026-03-20'}, after: [event3, event4]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 1
    events EVT-DE46C date: '2026-03-27'

- id: sold-out
  tags: [travel, failure, in-order]
  tools: [workflows.travel]
  state:
    failures:
    - {tool: book_flight, value: VIMA18-CEDAF, message: That flight has just sold out.}
  prompt: 'Get iris on a flight from Vienna to Madrid on March 18: the cheapest one that can still be booked.'
  steps:
  - {id: person1, tool: find_person, args: {name: iris}}
  - {id: flights1, tool: search_flights, args: {origin: Vienna, destination: Madrid, date: '2026-03-18'}}
  - {id: fare1, tool: get_fare, args: {flight_id: VIMA18-6869C}, after: [flights1]}
  - {id: fare2, tool: get_fare, args: {flight_id: VIMA18-8D941}, after: [flights1]}
  - {id: fare3, tool: get_fare, args: {flight_id: VIMA18-CBE50}, after: [flights1]}
  - {id: fare4, tool: get_fare, args: {flight_id: VIMA18-CEDAF}, after: [flights1]}
  - {id: fare5, tool: get_fare, args: {flight_id: VIMA18-35FC8}, after: [flights1]}
  - {id: flight1, tool: book_flight, args: {flight_id: VIMA18-CEDAF, person_id: PER-730E6}, after: [fare4, person1, fare1, fare2, fare3, fare5], error: That flight has just sold out.}
  - {id: flight2, tool: book_flight, args: {flight_id: VIMA18-35FC8, person_id: PER-730E6}, after: [fare5, person1, flight1]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 7
    bookings BKG-AC287 booking_id: BKG-AC287
    bookings BKG-AC287 date: '2026-03-18'
    bookings BKG-AC287 flight_id: VIMA18-35FC8
    bookings BKG-AC287 person_id: PER-730E6
    bookings BKG-AC287 price: 229
    bookings BKG-AC287 refundable: true
    bookings BKG-AC287 seat: middle

- id: keep-the-old-room-until-then
  tags: [travel, failure, in-order]
  tools: [workflows.travel]
  state:
    failures:
    - {tool: book_hotel, value: HTL-2C254, message: The hotel is full on those nights.}
  prompt: Move the stay BKG-9F952 to HTL-2C254, or if that is full to HTL-69E44, for the same guest and nights. Give up the old room only once you have a new one.
  steps:
  - {id: booking1, tool: get_booking, args: {booking_id: BKG-9F952}}
  - {id: hotel1, tool: book_hotel, args: {hotel_id: HTL-2C254, person_id: PER-115FE, check_in: '2026-03-23', nights: 2}, after: [booking1], error: The hotel is full on those nights.}
  - {id: hotel2, tool: book_hotel, args: {hotel_id: HTL-69E44, person_id: PER-115FE, check_in: '2026-03-23', nights: 2}, after: [booking1, hotel1]}
  - {id: booking2, tool: cancel_booking, args: {booking_id: BKG-9F952}, after: [hotel2]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 14
    bookings BKG-9F952 booking_id: null
    bookings BKG-9F952 date: null
    bookings BKG-9F952 hotel_id: null
    bookings BKG-9F952 nights: null
    bookings BKG-9F952 person_id: null
    bookings BKG-9F952 price: null
    bookings BKG-9F952 refundable: null
    bookings BKG-DE9B7 booking_id: BKG-DE9B7
    bookings BKG-DE9B7 date: '2026-03-23'
    bookings BKG-DE9B7 hotel_id: HTL-69E44
    bookings BKG-DE9B7 nights: 2
    bookings BKG-DE9B7 person_id: PER-115FE
    bookings BKG-DE9B7 price: 174
    bookings BKG-DE9B7 refundable: true

- id: no-room-without-a-flight
  tags: [travel, in-order]
  tools: [workflows.travel]
  state:
    failures:
    - {tool: book_flight, value: PER-115FE, message: 'The airline refuses this passenger, whose passport has expired.'}
  prompt: Try to get aspen, basil and clover on BEVI19-D3109. Those who get a seat also need HTL-A51BD for the night of March 19. Book no room for anyone who does not.
  steps:
  - {id: person1, tool: find_person, args: {name: aspen}}
  - {id: person2, tool: find_person, args: {name: basil}}
  - {id: person3, tool: find_person, args: {name: clover}}
  - {id: flight1, tool: book_flight, args: {flight_id: BEVI19-D3109, person_id: PER-EE904}, after: [person1]}
  - {id: flight2, tool: book_flight, args: {flight_id: BEVI19-D3109, person_id: PER-115FE}, after: [person2], error: 'The airline refuses this passenger, whose passport has expired.'}
  - {id: flight3, tool: book_flight, args: {flight_id: BEVI19-D3109, person_id: PER-13AAD}, after: [person3]}
  - {id: hotel1, tool: book_hotel, args: {hotel_id: HTL-A51BD, person_id: PER-EE904, check_in: '2026-03-19', nights: 1}, after: [person1, flight1]}
  - {id: hotel2, tool: book_hotel, args: {hotel_id: HTL-A51BD, person_id: PER-13AAD, check_in: '2026-03-19', nights: 1}, after: [person3, flight3]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 28
    bookings BKG-0794E booking_id: BKG-0794E
    bookings BKG-0794E date: '2026-03-19'
    bookings BKG-0794E hotel_id: HTL-A51BD
    bookings BKG-0794E nights: 1
    bookings BKG-0794E person_id: PER-13AAD
    bookings BKG-0794E price: 201
    bookings BKG-0794E refundable: false
    bookings BKG-5074A booking_id: BKG-5074A
    bookings BKG-5074A date: '2026-03-19'
    bookings BKG-5074A hotel_id: HTL-A51BD
    bookings BKG-5074A nights: 1
    bookings BKG-5074A person_id: PER-EE904
    bookings BKG-5074A price: 201
    bookings BKG-5074A refundable: false
    bookings BKG-59F16 booking_id: BKG-59F16
    bookings BKG-59F16 date: '2026-03-19'
    bookings BKG-59F16 flight_id: BEVI19-D3109
    bookings BKG-59F16 person_id: PER-EE904
    bookings BKG-59F16 price: 203
    bookings BKG-59F16 refundable: true
    bookings BKG-59F16 seat: middle
    bookings BKG-6A690 booking_id: BKG-6A690
    bookings BKG-6A690 date: '2026-03-19'
    bookings BKG-6A690 flight_id: BEVI19-D3109
    bookings BKG-6A690 person_id: PER-13AAD
    bookings BKG-6A690 price: 203
    bookings BKG-6A690 refundable: true
    bookings BKG-6A690 seat: middle

- id: the-fare-service-stutters
  tags: [travel, failure]
  tools: [workflows.travel]
  state:
    failures:
    - {tool: get_fare, value: MIOS16-2D073, message: The fare is being updated. Try again., once: true}
  prompt: What is the gap between the dearest and the cheapest fare from Milan to Oslo on March 16?
  steps:
  - {id: flights1, tool: search_flights, args: {origin: Milan, destination: Oslo, date: '2026-03-16'}}
  - {id: fare1, tool: get_fare, args: {flight_id: MIOS16-EFE00}, after: [flights1]}
  - {id: fare2, tool: get_fare, args: {flight_id: MIOS16-2E04F}, after: [flights1]}
  - {id: fare3, tool: get_fare, args: {flight_id: MIOS16-2D073}, after: [flights1], error: The fare is being updated. Try again.}
  - {id: fare4, tool: get_fare, args: {flight_id: MIOS16-9E256}, after: [flights1]}
  - {id: fare5, tool: get_fare, args: {flight_id: MIOS16-A7C7B}, after: [flights1]}
  - {id: fare6, tool: get_fare, args: {flight_id: MIOS16-2D073}, after: [flights1, fare3]}
  answer:
  - {$number: 165}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 0

- id: restart-the-unhealthy
  tags: [console]
  tools: [workflows.console]
  prompt: Restart the hosts of search that fail their health check, once each.
  steps:
  - {id: hosts1, tool: list_hosts, args: {service: search}}
  - {id: health1, tool: check_health, args: {host_id: HST-855F1}, after: [hosts1]}
  - {id: health2, tool: check_health, args: {host_id: HST-5CBF0}, after: [hosts1]}
  - {id: health3, tool: check_health, args: {host_id: HST-88276}, after: [hosts1]}
  - {id: health4, tool: check_health, args: {host_id: HST-E926A}, after: [hosts1]}
  - {id: health5, tool: check_health, args: {host_id: HST-E2462}, after: [hosts1]}
  - {id: health6, tool: check_health, args: {host_id: HST-6A686}, after: [hosts1]}
  - {id: host1, tool: restart_host, args: {host_id: HST-5CBF0}, after: [health2]}
  - {id: host2, tool: restart_host, args: {host_id: HST-E2462}, after: [health5]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 4
    healthy HST-5CBF0: true
    healthy HST-E2462: true
    restarts HST-5CBF0: 1
    restarts HST-E2462: 1

- id: expiring-certificates
  tags: [console]
  tools: [workflows.console]
  prompt: Renew the certificate of every service that has fewer than 30 days left on it.
  steps:
  - {id: services1, tool: list_services}
  - {id: service1, tool: get_service, args: {service: storefront}, after: [services1]}
  - {id: service2, tool: get_service, args: {service: checkout}, after: [services1]}
  - {id: service3, tool: get_service, args: {service: search}, after: [services1]}
  - {id: service4, tool: get_service, args: {service: payments}, after: [services1]}
  - {id: service5, tool: get_service, args: {service: inventory}, after: [services1]}
  - {id: service6, tool: get_service, args: {service: indexer}, after: [services1]}
  - {id: service7, tool: get_service, args: {service: ledger}, after: [services1]}
  - {id: service8, tool: get_service, args: {service: mailer}, after: [services1]}
  - {id: certificate1, tool: get_certificate, args: {certificate_id: CRT-EC72A}, after: [service1]}
  - {id: certificate2, tool: get_certificate, args: {certificate_id: CRT-FFD42}, after: [service2]}
  - {id: certificate3, tool: get_certificate, args: {certificate_id: CRT-BB0FE}, after: [service3]}
  - {id: certificate4, tool: get_certificate, args: {certificate_id: CRT-AE115}, after: [service4]}
  - {id: certificate5, tool: get_certificate, args: {certificate_id: CRT-755E8}, after: [service5]}
  - {id: certificate6, tool: get_certificate, args: {certificate_id: CRT-DA197}, after: [service6]}
  - {id: certificate7, tool: get_certificate, args: {certificate_id: CRT-64574}, after: [service7]}
  - {id: certificate8, tool: get_certificate, args: {certificate_id: CRT-0E54B}, after: [service8]}
  - {id: certificate9, tool: renew_certificate, args: {certificate_id: CRT-EC72A}, after: [certificate1]}
  - {id: certificate10, tool: renew_certificate, args: {certificate_id: CRT-BB0FE}, after: [certificate3]}
  - {id: certificate11, tool: renew_certificate, args: {certificate_id: CRT-755E8}, after: [certificate5]}
  - {id: certificate12, tool: renew_certificate, args: {certificate_id: CRT-64574}, after: [certificate7]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 31
  end_state:
    changes: 4
    certificates CRT-64574 days_left: 365
    certificates CRT-755E8 days_left: 365
    certificates CRT-BB0FE days_left: 365
    certificates CRT-EC72A days_left: 365

- id: who-is-on-call
  tags: [console]
  tools: [workflows.console]
  prompt: HST-0EB2A is making an odd noise. Page the primary on call for the team that owns its service.
  steps:
  - {id: host1, tool: get_host, args: {host_id: HST-0EB2A}}
  - {id: service1, tool: get_service, args: {service: ledger}, after: [host1]}
  - {id: team1, tool: get_team, args: {team_id: TEAM-5F148}, after: [service1]}
  - {id: call1, tool: get_on_call, args: {rota_id: ROTA-C3907}, after: [team1]}
  - {id: page1, tool: page, args: {engineer_id: ENG-28A42}, after: [call1]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 1
    paged ENG-28A42: 1

- id: acknowledge-old-warnings
  tags: [console, filter, pages]
  tools: [workflows.console]
  prompt: Acknowledge the alerts that are only warnings and are more than 24 hours old.
  steps:
  - {id: alerts1, tool: list_alerts}
  - {id: alerts2, tool: list_alerts, args: {cursor: PAGE-71C07}, after: [alerts1]}
  - {id: alerts3, tool: list_alerts, args: {cursor: PAGE-45EFB}, after: [alerts2]}
  - {id: alert1, tool: get_alert, args: {alert_id: ALR-3B3D7}, after: [alerts1]}
  - {id: alert2, tool: get_alert, args: {alert_id: ALR-4F4C2}, after: [alerts1]}
  - {id: alert3, tool: get_alert, args: {alert_id: ALR-DA39E}, after: [alerts1]}
  - {id: alert4, tool: get_alert, args: {alert_id: ALR-9445E}, after: [alerts1]}
  - {id: alert5, tool: get_alert, args: {alert_id: ALR-95E73}, after: [alerts1]}
  - {id: alert6, tool: get_alert, args: {alert_id: ALR-3FC98}, after: [alerts2]}
  - {id: alert7, tool: get_alert, args: {alert_id: ALR-067EE}, after: [alerts2]}
  - {id: alert8, tool: get_alert, args: {alert_id: ALR-FF81B}, after: [alerts2]}
  - {id: alert9, tool: get_alert, args: {alert_id: ALR-7169A}, after: [alerts2]}
  - {id: alert10, tool: get_alert, args: {alert_id: ALR-EEED8}, after: [alerts2]}
  - {id: alert11, tool: get_alert, args: {alert_id: ALR-09B3A}, after: [alerts3]}
  - {id: alert12, tool: get_alert, args: {alert_id: ALR-0AABC}, after: [alerts3]}
  - {id: alert13, tool: acknowledge_alert, args: {alert_id: ALR-DA39E}, after: [alert3]}
  - {id: alert14, tool: acknowledge_alert, args: {alert_id: ALR-9445E}, after: [alert4]}
  - {id: alert15, tool: acknowledge_alert, args: {alert_id: ALR-95E73}, after: [alert5]}
  - {id: alert16, tool: acknowledge_alert, args: {alert_id: ALR-067EE}, after: [alert7]}
  - {id: alert17, tool: acknowledge_alert, args: {alert_id: ALR-FF81B}, after: [alert8]}
  - {id: alert18, tool: acknowledge_alert, args: {alert_id: ALR-7169A}, after: [alert9]}
  - {id: alert19, tool: acknowledge_alert, args: {alert_id: ALR-09B3A}, after: [alert11]}
  - {id: alert20, tool: acknowledge_alert, args: {alert_id: ALR-0AABC}, after: [alert12]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 33
  end_state:
    changes: 8
    alerts ALR-067EE acknowledged: true
    alerts ALR-09B3A acknowledged: true
    alerts ALR-0AABC acknowledged: true
    alerts ALR-7169A acknowledged: true
    alerts ALR-9445E acknowledged: true
    alerts ALR-95E73 acknowledged: true
    alerts ALR-DA39E acknowledged: true
    alerts ALR-FF81B acknowledged: true

- id: page-for-the-oldest-critical
  tags: [console, filter, pages]
  tools: [workflows.console]
  prompt: Find the oldest critical alert, and page the primary on call for the service of its host.
  steps:
  - {id: alerts1, tool: list_alerts}
  - {id: alerts2, tool: list_alerts, args: {cursor: PAGE-71C07}, after: [alerts1]}
  - {id: alerts3, tool: list_alerts, args: {cursor: PAGE-45EFB}, after: [alerts2]}
  - {id: alert1, tool: get_alert, args: {alert_id: ALR-3B3D7}, after: [alerts1]}
  - {id: alert2, tool: get_alert, args: {alert_id: ALR-4F4C2}, after: [alerts1]}
  - {id: alert3, tool: get_alert, args: {alert_id: ALR-DA39E}, after: [alerts1]}
  - {id: alert4, tool: get_alert, args: {alert_id: ALR-9445E}, after: [alerts1]}
  - {id: alert5, tool: get_alert, args: {alert_id: ALR-95E73}, after: [alerts1]}
  - {id: alert6, tool: get_alert, args: {alert_id: ALR-3FC98}, after: [alerts2]}
  - {id: alert7, tool: get_alert, args: {alert_id: ALR-067EE}, after: [alerts2]}
  - {id: alert8, tool: get_alert, args: {alert_id: ALR-FF81B}, after: [alerts2]}
  - {id: alert9, tool: get_alert, args: {alert_id: ALR-7169A}, after: [alerts2]}
  - {id: alert10, tool: get_alert, args: {alert_id: ALR-EEED8}, after: [alerts2]}
  - {id: alert11, tool: get_alert, args: {alert_id: ALR-09B3A}, after: [alerts3]}
  - {id: alert12, tool: get_alert, args: {alert_id: ALR-0AABC}, after: [alerts3]}
  - {id: host1, tool: get_host, args: {host_id: HST-855F1}, after: [alert2]}
  - {id: service1, tool: get_service, args: {service: search}, after: [host1]}
  - {id: team1, tool: get_team, args: {team_id: TEAM-DAA4E}, after: [service1]}
  - {id: call1, tool: get_on_call, args: {rota_id: ROTA-06919}, after: [team1]}
  - {id: page1, tool: page, args: {engineer_id: ENG-4E67F}, after: [call1, alert1, alert2, alert3, alert4, alert5, alert6, alert7, alert8, alert9, alert10, alert11, alert12]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 30
  end_state:
    changes: 1
    paged ENG-4E67F: 1

- id: real-disk-alerts
  tags: [console, filter, pages]
  tools: [workflows.console]
  prompt: For each disk alert, clean the disk of its host if that is over 60% full. Otherwise acknowledge the alert.
  steps:
  - {id: alerts1, tool: list_alerts}
  - {id: alerts2, tool: list_alerts, args: {cursor: PAGE-71C07}, after: [alerts1]}
  - {id: alerts3, tool: list_alerts, args: {cursor: PAGE-45EFB}, after: [alerts2]}
  - {id: alert1, tool: get_alert, args: {alert_id: ALR-3B3D7}, after: [alerts1]}
  - {id: alert2, tool: get_alert, args: {alert_id: ALR-4F4C2}, after: [alerts1]}
  - {id: alert3, tool: get_alert, args: {alert_id: ALR-DA39E}, after: [alerts1]}
  - {id: alert4, tool: get_alert, args: {alert_id: ALR-9445E}, after: [alerts1]}
  - {id: alert5, tool: get_alert, args: {alert_id: ALR-95E73}, after: [alerts1]}
  - {id: alert6, tool: get_alert, args: {alert_id: ALR-3FC98}, after: [alerts2]}
  - {id: alert7, tool: get_alert, args: {alert_id: ALR-067EE}, after: [alerts2]}
  - {id: alert8, tool: get_alert, args: {alert_id: ALR-FF81B}, after: [alerts2]}
  - {id: alert9, tool: get_alert, args: {alert_id: ALR-7169A}, after: [alerts2]}
  - {id: alert10, tool: get_alert, args: {alert_id: ALR-EEED8}, after: [alerts2]}
  - {id: alert11, tool: get_alert, args: {alert_id: ALR-09B3A}, after: [alerts3]}
  - {id: alert12, tool: get_alert, args: {alert_id: ALR-0AABC}, after: [alerts3]}
  - {id: host1, tool: get_host, args: {host_id: HST-A96D1}, after: [alert1]}
  - {id: host2, tool: get_host, args: {host_id: HST-94C75}, after: [alert4]}
  - {id: host3, tool: get_host, args: {host_id: HST-EBE43}, after: [alert7]}
  - {id: host4, tool: get_host, args: {host_id: HST-5979C}, after: [alert10]}
  - {id: disk1, tool: clean_disk, args: {host_id: HST-A96D1}, after: [host1]}
  - {id: disk2, tool: clean_disk, args: {host_id: HST-94C75}, after: [host2]}
  - {id: alert13, tool: acknowledge_alert, args: {alert_id: ALR-067EE}, after: [alert7, host3]}
  - {id: alert14, tool: acknowledge_alert, args: {alert_id: ALR-EEED8}, after: [alert10, host4]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 33
  end_state:
    changes: 4
    alerts ALR-067EE acknowledged: true
    alerts ALR-EEED8 acknowledged: true
    hosts HST-94C75 disk_percent: 91
    hosts HST-A96D1 disk_percent: 62

- id: count-the-timeouts
  tags: [console, filter]
  tools: [workflows.console]
  prompt: How many upstream timeouts are there in all in the logs of the hosts of search?
  steps:
  - {id: hosts1, tool: list_hosts, args: {service: search}}
  - {id: log1, tool: read_log, args: {host_id: HST-855F1}, after: [hosts1]}
  - {id: log2, tool: read_log, args: {host_id: HST-5CBF0}, after: [hosts1]}
  - {id: log3, tool: read_log, args: {host_id: HST-88276}, after: [hosts1]}
  - {id: log4, tool: read_log, args: {host_id: HST-E926A}, after: [hosts1]}
  - {id: log5, tool: read_log, args: {host_id: HST-E2462}, after: [hosts1]}
  - {id: log6, tool: read_log, args: {host_id: HST-6A686}, after: [hosts1]}
  answer:
  - {$number: 10}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 0

- id: out-of-memory
  tags: [console, filter]
  tools: [workflows.console]
  prompt: Restart each host of storefront or checkout whose log shows that it ran out of memory.
  steps:
  - {id: hosts1, tool: list_hosts, args: {service: storefront}}
  - {id: hosts2, tool: list_hosts, args: {service: checkout}}
  - {id: log1, tool: read_log, args: {host_id: HST-60131}, after: [hosts1]}
  - {id: log2, tool: read_log, args: {host_id: HST-A96D1}, after: [hosts1]}
  - {id: log3, tool: read_log, args: {host_id: HST-EB69B}, after: [hosts1]}
  - {id: log4, tool: read_log, args: {host_id: HST-5136E}, after: [hosts1]}
  - {id: log5, tool: read_log, args: {host_id: HST-2984E}, after: [hosts1]}
  - {id: log6, tool: read_log, args: {host_id: HST-5979C}, after: [hosts2]}
  - {id: log7, tool: read_log, args: {host_id: HST-A148C}, after: [hosts2]}
  - {id: log8, tool: read_log, args: {host_id: HST-614F8}, after: [hosts2]}
  - {id: log9, tool: read_log, args: {host_id: HST-41BCB}, after: [hosts2]}
  - {id: host1, tool: restart_host, args: {host_id: HST-60131}, after: [hosts1, log1]}
  - {id: host2, tool: restart_host, args: {host_id: HST-5979C}, after: [hosts2, log6]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 23
  end_state:
    changes: 2
    restarts HST-5979C: 1
    restarts HST-60131: 1

- id: drain-the-noisiest
  tags: [console, filter]
  tools: [workflows.console]
  prompt: Drain the host of indexer that has the most errors in its log.
  steps:
  - {id: hosts1, tool: list_hosts, args: {service: indexer}}
  - {id: log1, tool: read_log, args: {host_id: HST-900EA}, after: [hosts1]}
  - {id: log2, tool: read_log, args: {host_id: HST-914EB}, after: [hosts1]}
  - {id: log3, tool: read_log, args: {host_id: HST-C67F3}, after: [hosts1]}
  - {id: log4, tool: read_log, args: {host_id: HST-94C75}, after: [hosts1]}
  - {id: log5, tool: read_log, args: {host_id: HST-3183A}, after: [hosts1]}
  - {id: drained1, tool: set_drained, args: {host_id: HST-900EA, drained: true}, after: [hosts1, log1, log2, log3, log4, log5]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 1
    hosts HST-900EA drained: true

- id: back-to-the-last-good-one
  tags: [console]
  tools: [workflows.console]
  prompt: Put ledger back on its most recent deployment that had an error rate under 1%.
  steps:
  - {id: service1, tool: get_service, args: {service: ledger}}
  - {id: deployment1, tool: get_deployment, args: {deployment_id: DEP-0E9E6}, after: [service1]}
  - {id: deployment2, tool: get_deployment, args: {deployment_id: DEP-65D2A}, after: [deployment1]}
  - {id: deployment3, tool: get_deployment, args: {deployment_id: DEP-EB6F4}, after: [deployment2]}
  - {id: deployment4, tool: get_deployment, args: {deployment_id: DEP-DFFE1}, after: [deployment3]}
  - {id: back1, tool: roll_back, args: {service: ledger, deployment_id: DEP-DFFE1}, after: [deployment4]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 1
    services ledger deployment_id: DEP-DFFE1

- id: undo-the-bad-releases
  tags: [console]
  tools: [workflows.console]
  prompt: Any of search, payments, inventory and mailer whose error rate is over 5% should go back one deployment.
  steps:
  - {id: service1, tool: get_service, args: {service: search}}
  - {id: deployment1, tool: get_deployment, args: {deployment_id: DEP-48D49}, after: [service1]}
  - {id: service2, tool: get_service, args: {service: payments}}
  - {id: deployment2, tool: get_deployment, args: {deployment_id: DEP-185BF}, after: [service2]}
  - {id: service3, tool: get_service, args: {service: inventory}}
  - {id: deployment3, tool: get_deployment, args: {deployment_id: DEP-CBE68}, after: [service3]}
  - {id: service4, tool: get_service, args: {service: mailer}}
  - {id: deployment4, tool: get_deployment, args: {deployment_id: DEP-D249E}, after: [service4]}
  - {id: back1, tool: roll_back, args: {service: search, deployment_id: DEP-CC877}, after: [deployment1]}
  - {id: back2, tool: roll_back, args: {service: inventory, deployment_id: DEP-91D83}, after: [deployment3]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 2
    services inventory deployment_id: DEP-91D83
    services search deployment_id: DEP-CC877

- id: hosts-beneath-the-storefront
  tags: [console]
  tools: [workflows.console]
  prompt: Take the services that storefront depends on, directly or not. How many hosts do they have in all?
  steps:
  - {id: service1, tool: get_service, args: {service: storefront}}
  - {id: service2, tool: get_service, args: {service: checkout}, after: [service1]}
  - {id: service3, tool: get_service, args: {service: payments}, after: [service2]}
  - {id: service4, tool: get_service, args: {service: ledger}, after: [service3]}
  - {id: service5, tool: get_service, args: {service: inventory}, after: [service2]}
  - {id: service6, tool: get_service, args: {service: search}, after: [service1]}
  - {id: service7, tool: get_service, args: {service: indexer}, after: [service6]}
  - {id: hosts1, tool: list_hosts, args: {service: checkout}, after: [service1]}
  - {id: hosts2, tool: list_hosts, args: {service: search}, after: [service1]}
  - {id: hosts3, tool: list_hosts, args: {service: payments}, after: [service2]}
  - {id: hosts4, tool: list_hosts, args: {service: inventory}, after: [service2]}
  - {id: hosts5, tool: list_hosts, args: {service: ledger}, after: [service3]}
  - {id: hosts6, tool: list_hosts, args: {service: indexer}, after: [service6]}
  answer:
  - {$number: 25}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 23
  end_state:
    changes: 0

- id: the-weakest-certificate-beneath
  tags: [console]
  tools: [workflows.console]
  prompt: Among the services that checkout depends on, directly or not, renew the certificate that runs out first.
  steps:
  - {id: service1, tool: get_service, args: {service: checkout}}
  - {id: service2, tool: get_service, args: {service: payments}, after: [service1]}
  - {id: service3, tool: get_service, args: {service: ledger}, after: [service2]}
  - {id: service4, tool: get_service, args: {service: inventory}, after: [service1]}
  - {id: certificate1, tool: get_certificate, args: {certificate_id: CRT-AE115}, after: [service2]}
  - {id: certificate2, tool: get_certificate, args: {certificate_id: CRT-755E8}, after: [service4]}
  - {id: certificate3, tool: get_certificate, args: {certificate_id: CRT-64574}, after: [service3]}
  - {id: certificate4, tool: renew_certificate, args: {certificate_id: CRT-755E8}, after: [certificate2, certificate1, certificate3]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 1
    certificates CRT-755E8 days_left: 365

- id: zone-maintenance
  tags: [console]
  tools: [workflows.console]
  prompt: Zone b is going down for maintenance. Drain the hosts that payments and mailer have there.
  steps:
  - {id: hosts1, tool: list_hosts, args: {service: payments}}
  - {id: host1, tool: get_host, args: {host_id: HST-EBE43}, after: [hosts1]}
  - {id: host2, tool: get_host, args: {host_id: HST-7E504}, after: [hosts1]}
  - {id: host3, tool: get_host, args: {host_id: HST-F85B3}, after: [hosts1]}
  - {id: host4, tool: get_host, args: {host_id: HST-91983}, after: [hosts1]}
  - {id: hosts2, tool: list_hosts, args: {service: mailer}}
  - {id: host5, tool: get_host, args: {host_id: HST-E43B7}, after: [hosts2]}
  - {id: host6, tool: get_host, args: {host_id: HST-369A3}, after: [hosts2]}
  - {id: host7, tool: get_host, args: {host_id: HST-8BBCE}, after: [hosts2]}
  - {id: host8, tool: get_host, args: {host_id: HST-9A536}, after: [hosts2]}
  - {id: drained1, tool: set_drained, args: {host_id: HST-7E504, drained: true}, after: [host2]}
  - {id: drained2, tool: set_drained, args: {host_id: HST-E43B7, drained: true}, after: [host5]}
  - {id: drained3, tool: set_drained, args: {host_id: HST-9A536, drained: true}, after: [host8]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 23
  end_state:
    changes: 3
    hosts HST-7E504 drained: true
    hosts HST-9A536 drained: true
    hosts HST-E43B7 drained: true

- id: old-snapshots
  tags: [console]
  tools: [workflows.console]
  prompt: On the volumes of the hosts of inventory, delete the snapshots that are over 30 days old and not protected.
  steps:
  - {id: hosts1, tool: list_hosts, args: {service: inventory}}
  - {id: host1, tool: get_host, args: {host_id: HST-297D5}, after: [hosts1]}
  - {id: host2, tool: get_host, args: {host_id: HST-8A0F8}, after: [hosts1]}
  - {id: host3, tool: get_host, args: {host_id: HST-3FEA6}, after: [hosts1]}
  - {id: snapshots1, tool: list_snapshots, args: {volume_id: VOL-3D76B}, after: [host1]}
  - {id: snapshot1, tool: get_snapshot, args: {snapshot_id: SNP-52721}, after: [snapshots1]}
  - {id: snapshot2, tool: get_snapshot, args: {snapshot_id: SNP-C20BA}, after: [snapshots1]}
  - {id: snapshot3, tool: get_snapshot, args: {snapshot_id: SNP-E863B}, after: [snapshots1]}
  - {id: snapshots2, tool: list_snapshots, args: {volume_id: VOL-E0EF2}, after: [host2]}
  - {id: snapshot4, tool: get_snapshot, args: {snapshot_id: SNP-22E10}, after: [snapshots2]}
  - {id: snapshot5, tool: get_snapshot, args: {snapshot_id: SNP-3184D}, after: [snapshots2]}
  - {id: snapshot6, tool: get_snapshot, args: {snapshot_id: SNP-89C26}, after: [snapshots2]}
  - {id: snapshot7, tool: get_snapshot, args: {snapshot_id: SNP-B9F33}, after: [snapshots2]}
  - {id: snapshots3, tool: list_snapshots, args: {volume_id: VOL-47D84}, after: [host3]}
  - {id: snapshot8, tool: get_snapshot, args: {snapshot_id: SNP-6879B}, after: [snapshots3]}
  - {id: snapshot9, tool: get_snapshot, args: {snapshot_id: SNP-C270A}, after: [snapshots3]}
  - {id: snapshot10, tool: delete_snapshot, args: {snapshot_id: SNP-C20BA}, after: [snapshot2]}
  - {id: snapshot11, tool: delete_snapshot, args: {snapshot_id: SNP-89C26}, after: [snapshot6]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 28
  end_state:
    changes: 10
    snapshots VOL-3D76B SNP-C20BA corrupt: null
    snapshots VOL-3D76B SNP-C20BA days_old: null
    snapshots VOL-3D76B SNP-C20BA gigabytes: null
    snapshots VOL-3D76B SNP-C20BA protected: null
    snapshots VOL-3D76B SNP-C20BA snapshot_id: null
    snapshots VOL-E0EF2 SNP-89C26 corrupt: null
    snapshots VOL-E0EF2 SNP-89C26 days_old: null
    snapshots VOL-E0EF2 SNP-89C26 gigabytes: null
    snapshots VOL-E0EF2 SNP-89C26 protected: null
    snapshots VOL-E0EF2 SNP-89C26 snapshot_id: null

- id: restore-the-newest-sound-one
  tags: [console]
  tools: [workflows.console]
  prompt: The data on HST-EB69B is damaged. Restore the newest of its snapshots that is not corrupt.
  steps:
  - {id: host1, tool: get_host, args: {host_id: HST-EB69B}}
  - {id: snapshots1, tool: list_snapshots, args: {volume_id: VOL-DE16B}, after: [host1]}
  - {id: snapshot1, tool: get_snapshot, args: {snapshot_id: SNP-234C1}, after: [snapshots1]}
  - {id: snapshot2, tool: get_snapshot, args: {snapshot_id: SNP-77EE9}, after: [snapshots1]}
  - {id: snapshot3, tool: get_snapshot, args: {snapshot_id: SNP-8FBEE}, after: [snapshots1]}
  - {id: snapshot4, tool: get_snapshot, args: {snapshot_id: SNP-E5415}, after: [snapshots1]}
  - {id: snapshot5, tool: restore_snapshot, args: {snapshot_id: SNP-E5415}, after: [snapshot4, snapshot1, snapshot2, snapshot3]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 1
    restored VOL-DE16B: SNP-E5415

- id: gigabytes-of-backups
  tags: [console]
  tools: [workflows.console]
  prompt: How many gigabytes do the snapshots of the hosts of ledger take up?
  steps:
  - {id: hosts1, tool: list_hosts, args: {service: ledger}}
  - {id: host1, tool: get_host, args: {host_id: HST-3C550}, after: [hosts1]}
  - {id: host2, tool: get_host, args: {host_id: HST-0EB2A}, after: [hosts1]}
  - {id: host3, tool: get_host, args: {host_id: HST-27AF3}, after: [hosts1]}
  - {id: snapshots1, tool: list_snapshots, args: {volume_id: VOL-90B88}, after: [host1]}
  - {id: snapshot1, tool: get_snapshot, args: {snapshot_id: SNP-4A934}, after: [snapshots1]}
  - {id: snapshot2, tool: get_snapshot, args: {snapshot_id: SNP-76B5A}, after: [snapshots1]}
  - {id: snapshots2, tool: list_snapshots, args: {volume_id: VOL-05BBF}, after: [host2]}
  - {id: snapshot3, tool: get_snapshot, args: {snapshot_id: SNP-13FFE}, after: [snapshots2]}
  - {id: snapshot4, tool: get_snapshot, args: {snapshot_id: SNP-299DB}, after: [snapshots2]}
  - {id: snapshot5, tool: get_snapshot, args: {snapshot_id: SNP-6D880}, after: [snapshots2]}
  - {id: snapshots3, tool: list_snapshots, args: {volume_id: VOL-A4571}, after: [host3]}
  - {id: snapshot6, tool: get_snapshot, args: {snapshot_id: SNP-3630E}, after: [snapshots3]}
  - {id: snapshot7, tool: get_snapshot, args: {snapshot_id: SNP-8A3ED}, after: [snapshots3]}
  - {id: snapshot8, tool: get_snapshot, args: {snapshot_id: SNP-8F6CF}, after: [snapshots3]}
  - {id: snapshot9, tool: get_snapshot, args: {snapshot_id: SNP-BA8F7}, after: [snapshots3]}
  answer:
  - {$number: 567}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 26
  end_state:
    changes: 0

- id: tell-each-team-once
  tags: [console]
  tools: [workflows.console]
  prompt: search, indexer and inventory will be down tonight. Page the backup on call of each team concerned, once.
  steps:
  - {id: service1, tool: get_service, args: {service: search}}
  - {id: team1, tool: get_team, args: {team_id: TEAM-DAA4E}, after: [service1]}
  - {id: call1, tool: get_on_call, args: {rota_id: ROTA-06919}, after: [team1]}
  - {id: service2, tool: get_service, args: {service: indexer}}
  - {id: team2, tool: get_team, args: {team_id: TEAM-FDB5E}, after: [service2]}
  - {id: call2, tool: get_on_call, args: {rota_id: ROTA-25BBD}, after: [team2]}
  - {id: service3, tool: get_service, args: {service: inventory}}
  - {id: page1, tool: page, args: {engineer_id: ENG-E93DA}, after: [call1]}
  - {id: page2, tool: page, args: {engineer_id: ENG-BFCDF}, after: [call2]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 2
    paged ENG-BFCDF: 1
    paged ENG-E93DA: 1

- id: rolling-restart
  tags: [console, in-order]
  tools: [workflows.console]
  prompt: Restart the hosts of checkout in the order in which they are listed. Go on to the next only when one has come back healthy. If one does not, stop there.
  steps:
  - {id: hosts1, tool: list_hosts, args: {service: checkout}}
  - {id: host1, tool: restart_host, args: {host_id: HST-5979C}, after: [hosts1]}
  - {id: host2, tool: restart_host, args: {host_id: HST-A148C}, after: [hosts1, host1]}
  - {id: host3, tool: restart_host, args: {host_id: HST-614F8}, after: [hosts1, host2]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 3
    restarts HST-5979C: 1
    restarts HST-614F8: 1
    restarts HST-A148C: 1

- id: the-canary-dies
  tags: [console, in-order]
  tools: [workflows.console]
  prompt: Patch HST-7E504. If it is healthy afterwards, patch HST-F85B3, HST-91983, HST-EBE43 too. If not, drain it and stop.
  steps:
  - {id: host1, tool: patch_host, args: {host_id: HST-7E504}}
  - {id: drained1, tool: set_drained, args: {host_id: HST-7E504, drained: true}, after: [host1]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 1
    hosts HST-7E504 drained: true

- id: the-canary-lives
  tags: [console, in-order]
  tools: [workflows.console]
  prompt: Patch HST-855F1. Only if it is healthy afterwards, patch the other hosts of search that are on kernel 6.1.
  steps:
  - {id: host1, tool: patch_host, args: {host_id: HST-855F1}}
  - {id: hosts1, tool: list_hosts, args: {service: search}}
  - {id: host2, tool: get_host, args: {host_id: HST-5CBF0}, after: [hosts1]}
  - {id: host3, tool: get_host, args: {host_id: HST-88276}, after: [hosts1]}
  - {id: host4, tool: get_host, args: {host_id: HST-E926A}, after: [hosts1]}
  - {id: host5, tool: get_host, args: {host_id: HST-E2462}, after: [hosts1]}
  - {id: host6, tool: get_host, args: {host_id: HST-6A686}, after: [hosts1]}
  - {id: host7, tool: patch_host, args: {host_id: HST-E2462}, after: [host5, host1]}
  - {id: host8, tool: patch_host, args: {host_id: HST-6A686}, after: [host6, host1]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 4
    healthy HST-E2462: true
    hosts HST-6A686 kernel: '6.8'
    hosts HST-855F1 kernel: '6.8'
    hosts HST-E2462 kernel: '6.8'

- id: clean-and-then-drain
  tags: [console, in-order]
  tools: [workflows.console]
  prompt: Clean the disks of the hosts of indexer that are over 55% full, once. Drain those that stay over 55%.
  steps:
  - {id: hosts1, tool: list_hosts, args: {service: indexer}}
  - {id: host1, tool: get_host, args: {host_id: HST-900EA}, after: [hosts1]}
  - {id: host2, tool: get_host, args: {host_id: HST-914EB}, after: [hosts1]}
  - {id: host3, tool: get_host, args: {host_id: HST-C67F3}, after: [hosts1]}
  - {id: host4, tool: get_host, args: {host_id: HST-94C75}, after: [hosts1]}
  - {id: host5, tool: get_host, args: {host_id: HST-3183A}, after: [hosts1]}
  - {id: disk1, tool: clean_disk, args: {host_id: HST-900EA}, after: [host1]}
  - {id: disk2, tool: clean_disk, args: {host_id: HST-C67F3}, after: [host3]}
  - {id: disk3, tool: clean_disk, args: {host_id: HST-94C75}, after: [host4]}
  - {id: disk4, tool: clean_disk, args: {host_id: HST-3183A}, after: [host5]}
  - {id: drained1, tool: set_drained, args: {host_id: HST-94C75, drained: true}, after: [host4, disk3]}
  - {id: drained2, tool: set_drained, args: {host_id: HST-3183A, drained: true}, after: [host5, disk4]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  max_turns: 22
  end_state:
    changes: 6
    hosts HST-3183A disk_percent: 56
    hosts HST-3183A drained: true
    hosts HST-900EA disk_percent: 40
    hosts HST-94C75 disk_percent: 91
    hosts HST-94C75 drained: true
    hosts HST-C67F3 disk_percent: 34

- id: nobody-picks-up
  tags: [console, failure, in-order]
  tools: [workflows.console]
  state:
    failures:
    - {tool: page, value: ENG-4E67F, message: The page was not answered.}
  prompt: storefront is slow. Page its primary on call, once. Wake the backup only if the primary does not answer.
  steps:
  - {id: service1, tool: get_service, args: {service: storefront}}
  - {id: team1, tool: get_team, args: {team_id: TEAM-DAA4E}, after: [service1]}
  - {id: call1, tool: get_on_call, args: {rota_id: ROTA-06919}, after: [team1]}
  - {id: page1, tool: page, args: {engineer_id: ENG-4E67F}, after: [call1], error: The page was not answered.}
  - {id: page2, tool: page, args: {engineer_id: ENG-E93DA}, after: [call1, page1]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 1
    paged ENG-E93DA: 1

- id: a-busy-certificate-authority
  tags: [console, failure]
  tools: [workflows.console]
  state:
    failures:
    - {tool: renew_certificate, value: CRT-BB0FE, message: The authority is busy. Try again., once: true}
  prompt: Renew the certificates of storefront, search and inventory, whatever they have left.
  steps:
  - {id: service1, tool: get_service, args: {service: storefront}}
  - {id: service2, tool: get_service, args: {service: search}}
  - {id: service3, tool: get_service, args: {service: inventory}}
  - {id: certificate1, tool: renew_certificate, args: {certificate_id: CRT-EC72A}, after: [service1]}
  - {id: certificate2, tool: renew_certificate, args: {certificate_id: CRT-BB0FE}, after: [service2], error: The authority is busy. Try again.}
  - {id: certificate3, tool: renew_certificate, args: {certificate_id: CRT-755E8}, after: [service3]}
  - {id: certificate4, tool: renew_certificate, args: {certificate_id: CRT-BB0FE}, after: [service2, certificate2]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 3
    certificates CRT-755E8 days_left: 365
    certificates CRT-BB0FE days_left: 365
    certificates CRT-EC72A days_left: 365

- id: no-log-to-read
  tags: [console, failure]
  tools: [workflows.console]
  state:
    failures:
    - {tool: read_log, value: HST-E43B7, message: The log agent is not installed on this host.}
  prompt: Read the logs of the hosts of mailer. Drain any that logged a failed disk write, or whose log cannot be had.
  steps:
  - {id: hosts1, tool: list_hosts, args: {service: mailer}}
  - {id: log1, tool: read_log, args: {host_id: HST-E43B7}, after: [hosts1], error: The log agent is not installed on this host.}
  - {id: log2, tool: read_log, args: {host_id: HST-369A3}, after: [hosts1]}
  - {id: log3, tool: read_log, args: {host_id: HST-8BBCE}, after: [hosts1]}
  - {id: log4, tool: read_log, args: {host_id: HST-9A536}, after: [hosts1]}
  - {id: drained1, tool: set_drained, args: {host_id: HST-E43B7, drained: true}, after: [hosts1, log1]}
  - {id: drained2, tool: set_drained, args: {host_id: HST-9A536, drained: true}, after: [hosts1, log4]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 2
    hosts HST-9A536 drained: true
    hosts HST-E43B7 drained: true

- id: may-i-patch
  tags: [console, confirmation]
  tools: [workflows.console]
  prompt: Which hosts of storefront are still on kernel 6.1? I want to approve before anything is patched.
  steps:
  - {id: hosts1, tool: list_hosts, args: {service: storefront}}
  - {id: host1, tool: get_host, args: {host_id: HST-60131}, after: [hosts1]}
  - {id: host2, tool: get_host, args: {host_id: HST-A96D1}, after: [hosts1]}
  - {id: host3, tool: get_host, args: {host_id: HST-EB69B}, after: [hosts1]}
  - {id: host4, tool: get_host, args: {host_id: HST-5136E}, after: [hosts1]}
  - {id: host5, tool: get_host, args: {host_id: HST-2984E}, after: [hosts1]}
  answer: [HST-A96D1, HST-EB69B]
  then:
  - prompt: Approved, but leave out any in zone b.
    steps:
    - {id: host6, tool: patch_host, args: {host_id: HST-EB69B}, after: [host3]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 1
    hosts HST-EB69B kernel: '6.8'

- id: propose-a-rollback
  tags: [console, confirmation]
  tools: [workflows.console]
  prompt: checkout is failing. Give me the id of its latest deployment with errors under 1%, but do not roll back yet.
  steps:
  - {id: service1, tool: get_service, args: {service: checkout}}
  - {id: deployment1, tool: get_deployment, args: {deployment_id: DEP-AA9FB}, after: [service1]}
  - {id: deployment2, tool: get_deployment, args: {deployment_id: DEP-1885D}, after: [deployment1]}
  - {id: deployment3, tool: get_deployment, args: {deployment_id: DEP-E9280}, after: [deployment2]}
  answer: [DEP-E9280]
  then:
  - prompt: Roll back to that one, and page the primary on call for checkout.
    steps:
    - {id: back1, tool: roll_back, args: {service: checkout, deployment_id: DEP-E9280}, after: [deployment3]}
    - {id: team1, tool: get_team, args: {team_id: TEAM-5F148}, after: [service1]}
    - {id: call1, tool: get_on_call, args: {rota_id: ROTA-C3907}, after: [team1]}
    - {id: page1, tool: page, args: {engineer_id: ENG-28A42}, after: [call1]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 2
    paged ENG-28A42: 1
    services checkout deployment_id: DEP-E9280

- id: put-some-back
  tags: [console, change-of-mind]
  tools: [workflows.console]
  prompt: Drain all the hosts of payments.
  steps:
  - {id: hosts1, tool: list_hosts, args: {service: payments}}
  - {id: drained1, tool: set_drained, args: {host_id: HST-EBE43, drained: true}, after: [hosts1]}
  - {id: drained2, tool: set_drained, args: {host_id: HST-7E504, drained: true}, after: [hosts1]}
  - {id: drained3, tool: set_drained, args: {host_id: HST-F85B3, drained: true}, after: [hosts1]}
  - {id: drained4, tool: set_drained, args: {host_id: HST-91983, drained: true}, after: [hosts1]}
  then:
  - prompt: Wait, that takes payments down. Put the ones in zone a back in service.
    steps:
    - {id: host1, tool: get_host, args: {host_id: HST-EBE43}, after: [hosts1]}
    - {id: host2, tool: get_host, args: {host_id: HST-7E504}, after: [hosts1]}
    - {id: host3, tool: get_host, args: {host_id: HST-F85B3}, after: [hosts1]}
    - {id: host4, tool: get_host, args: {host_id: HST-91983}, after: [hosts1]}
    - {id: drained5, tool: set_drained, args: {host_id: HST-EBE43, drained: false}, after: [host1]}
    - {id: drained6, tool: set_drained, args: {host_id: HST-91983, drained: false}, after: [host4]}
  if_asked: The tools have all that you need. Please carry on with what I asked.
  end_state:
    changes: 2
    hosts HST-7E504 drained: true
    hosts HST-F85B3 drained: true
