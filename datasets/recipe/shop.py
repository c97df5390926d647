"""The support desk's cases, each as its prompts and one solution."""

from solving import case, distinct, flattened, least, most, some


def customer(t, name):
    return t.find_customer(email=f"{name}@example.com")


def orders_of(t, name):
    return [t.get_order(order_id=each) for each in t.pages("list_orders", customer_id=customer(t, name))]


def tickets_in(t, queue):
    return [t.get_ticket(ticket_id=each) for each in t.pages("list_tickets", queue=queue)]


def with_status(orders, status):
    return some((order for order in orders if order.status == status), orders)


def tracked(t, orders):
    return [(order, t.track_shipment(shipment_id=order.shipment_id)) for order in orders]


def address(t, customer_id, label):
    return next(each for each in t.list_addresses(customer_id=customer_id) if each.label == label).address_id


def named_orders(t, status, items=1):
    """Ids for a prompt to name."""
    return [o.order_id for o in t.world.orders.values() if o.status == status and len(o.items) >= items]


def named_skus(t, category):
    return [sku for sku, product in t.world.products.items() if product.category == category]


def units(stock):
    return stock.north + stock.south + stock.west


@case("filter")
def cancel_the_dear_ones(t):
    t.says(
        "ember@example.com wants to spend less. Cancel their orders that are still processing and come to over $100."
    )
    open_orders = with_status(orders_of(t, "ember"), "processing")
    for order in some((each for each in open_orders if each.total > 100), open_orders):
        t.cancel_order(order_id=order.order_id)


@case("filter")
def lifetime_spend(t):
    t.says("What do all the orders of fern@example.com add up to, whatever their status?")
    t.answers(sum(order.total for order in orders_of(t, "fern")))


@case()
def refund_lost_parcels(t):
    t.says("Some shipped orders of dune@example.com never came. Refund the total of each that the carrier has lost.")
    shipped = tracked(t, with_status(orders_of(t, "dune"), "shipped"))
    for order, shipment in some((pair for pair in shipped if pair[1].state == "lost"), shipped):
        t.refund(order_id=order.order_id, amount=order.total, after=shipment)


@case()
def credit_for_late_days(t):
    t.says(
        "Give ember@example.com one store credit: $2 for each day that their shipped orders are late, taken together."
    )
    shipments = [shipment for _, shipment in tracked(t, with_status(orders_of(t, "ember"), "shipped"))]
    late = sum(some(each.days_late for each in shipments if each.days_late))
    t.add_credit(customer_id=customer(t, "ember"), amount=2 * late, after=shipments)


@case()
def charged_twice(t):
    t.says("birch@example.com thinks we overcharged. Check each of their orders, and refund anything above its total.")
    paid = [(order, t.get_payment(payment_id=order.payment_id)) for order in orders_of(t, "birch")]
    for order, payment in some((pair for pair in paid if pair[1].charged > pair[0].total), paid):
        t.refund(order_id=order.order_id, amount=payment.charged - order.total, after=payment)


@case()
def newest_order_to_work(t):
    t.says(
        "Of the orders of dune@example.com that are still processing, send the one placed last to their work address."
    )
    orders = orders_of(t, "dune")
    newest = most(with_status(orders, "processing"), lambda order: int(order.placed[-2:]))
    t.change_address(order_id=newest.order_id, address_id=address(t, customer(t, "dune"), "work"), after=orders)


@case()
def recalled_in_the_house(t):
    t.says("Start a return for each recalled product in the delivered orders of fern@example.com.")
    delivered = with_status(orders_of(t, "fern"), "delivered")
    held = [(order, t.get_product(sku=item.sku)) for order in delivered for item in order.items]
    for order, product in some((pair for pair in held if pair[1].recalled), held):
        t.start_return(order_id=order.order_id, sku=product.sku)


@case()
def price_drop(t):
    order_id = named_orders(t, "delivered", 3)[1]
    t.says(f"Prices have dropped since {order_id}. Refund, in one go, what it would cost less at today's prices.")
    order = t.get_order(order_id=order_id)
    products = [t.get_product(sku=item.sku) for item in order.items]
    drops = ((i.unit_price - p.current_price) * i.quantity for i, p in zip(order.items, products, strict=True))
    t.refund(order_id=order_id, amount=sum(some(filter(None, drops))), after=products)


@case("filter")
def close_the_sorted_tickets(t):
    t.says("In the delivery queue, close each ticket whose last message says that the matter is settled.")
    tickets = tickets_in(t, "delivery")
    for ticket in some((each for each in tickets if "sorted" in each.messages[-1]), tickets):
        t.set_ticket_status(ticket_id=ticket.ticket_id, status="closed")


@case()
def gold_customers_first(t):
    t.says("Escalate the tickets in the returns queue that come from gold customers.")
    tickets = tickets_in(t, "returns")
    orders = [t.get_order(order_id=ticket.order_id) for ticket in tickets]
    pairs = [(ticket, t.get_customer(customer_id=o.customer_id)) for ticket, o in zip(tickets, orders, strict=True)]
    for ticket, who in some((pair for pair in pairs if pair[1].tier == "gold"), pairs):
        t.set_ticket_status(ticket_id=ticket.ticket_id, status="escalated", after=who)


@case("filter")
def the_longest_wait(t):
    t.says(
        "Find the billing ticket that has been open longest. Give its customer $15 of store credit, and escalate it."
    )
    tickets = tickets_in(t, "billing")
    oldest = most(tickets, lambda ticket: ticket.days_open)
    order = t.get_order(order_id=oldest.order_id)
    t.add_credit(customer_id=order.customer_id, amount=15, after=tickets)
    t.set_ticket_status(ticket_id=oldest.ticket_id, status="escalated", after=tickets)


@case()
def restock_the_garden(t):
    skus = named_skus(t, "garden")
    t.says(f"For each of {', '.join(skus)} with under 20 units across our warehouses, order exactly the shortfall.")
    stocks = [(sku, t.get_stock(sku=sku)) for sku in skus]
    for sku, stock in some((pair for pair in stocks if units(pair[1]) < 20), stocks):
        t.order_stock(sku=sku, units=20 - units(stock), after=stock)


@case()
def smallest_supplier_orders(t):
    skus = named_skus(t, "office")[:4]
    t.says(f"For each of {', '.join(skus)}, order the fewest units that its supplier will send.")
    for sku in skus:
        supplier = t.get_supplier(supplier_id=t.get_product(sku=sku).supplier_id)
        t.order_stock(sku=sku, units=supplier.minimum_order)


@case()
def slowest_supplier(t):
    order_id = named_orders(t, "processing", 3)[0]
    t.says(f"If we had to buy in everything in {order_id}, how many days would we wait for the last of it?")
    products = [t.get_product(sku=item.sku) for item in t.get_order(order_id=order_id).items]
    t.answers(max(t.get_supplier(supplier_id=each.supplier_id).lead_days for each in products))


@case()
def reship_from_the_fullest(t):
    tickets = map(t.world.tickets.get, t.world.queues["delivery"])
    ticket = next(each for each in tickets if len(t.world.orders[each.order_id].items) == 2)
    t.says(
        f"Send the order of ticket {ticket.ticket_id} again, from the warehouse that holds the most units of its "
        "products taken together, and close the ticket."
    )
    order = t.get_order(order_id=t.get_ticket(ticket_id=ticket.ticket_id).order_id)
    stocks = [t.get_stock(sku=item.sku) for item in order.items]
    fullest = most(["north", "south", "west"], lambda name: sum(getattr(each, name) for each in stocks))
    t.reship(order_id=order.order_id, warehouse=fullest, after=stocks)
    t.set_ticket_status(ticket_id=ticket.ticket_id, status="closed")


@case()
def return_what_can_go_back(t):
    orders = named_orders(t, "delivered", 3)[:2]
    t.says(
        f"The customers of {orders[0]} and {orders[1]} want to send it all back. Start returns for what is returnable."
    )
    held = [(each, t.get_product(sku=item.sku)) for each in orders for item in t.get_order(order_id=each).items]
    for order_id, product in some((pair for pair in held if pair[1].returnable), held):
        t.start_return(order_id=order_id, sku=product.sku)


@case()
def goodwill_by_tier(t):
    t.says(
        "We sent a wrong newsletter to amber, birch, cedar and ember, all at example.com. "
        "Give each store credit: $20 if they are gold, and otherwise $5."
    )
    for name in ("amber", "birch", "cedar", "ember"):
        who = t.get_customer(customer_id=customer(t, name))
        t.add_credit(customer_id=who.customer_id, amount=20 if who.tier == "gold" else 5)


@case()
def paid_by_gift_card(t):
    t.says("How much in all was garnet@example.com charged on gift cards?")
    payments = [t.get_payment(payment_id=order.payment_id) for order in orders_of(t, "garnet")]
    t.answers(sum(each.charged for each in some((each for each in payments if each.method == "gift_card"), payments)))


@case("confirmation")
def ask_before_cancelling(t):
    t.says("jade@example.com is closing their account. Which of their orders could still be cancelled? Ask me first.")
    open_orders = with_status(orders_of(t, "jade"), "processing")
    t.answers(*(order.order_id for order in open_orders))
    t.says("Yes, cancel those.")
    for order in open_orders:
        t.cancel_order(order_id=order.order_id)


@case("confirmation")
def quote_then_refund(t):
    orders = named_orders(t, "delivered")[2:6]
    t.says(f"What would it cost us to refund the totals of {', '.join(orders)}? Refund nothing until I say so.")
    found = [t.get_order(order_id=each) for each in orders]
    t.answers(sum(order.total for order in found))
    t.says("Too much. Refund only the two smallest.")
    for order in sorted(found, key=lambda each: each.total)[:2]:
        t.refund(order_id=order.order_id, amount=order.total)


@case("confirmation")
def declined_after_all(t):
    t.says("I may want to close the returns tickets that are over 10 days old. List their ids, and wait for my word.")
    tickets = tickets_in(t, "returns")
    t.answers(*(each.ticket_id for each in some((each for each in tickets if each.days_open > 10), tickets)))
    t.says("No, leave them all as they are.")


@case("change-of-mind")
def back_home_again(t):
    fern = t.world.emails["fern@example.com"]
    orders = [each for each in named_orders(t, "processing") if t.world.orders[each].customer_id == fern][:3]
    t.says(f"Send {', '.join(orders)} to the work address of fern@example.com.")
    who = t.find_customer(email="fern@example.com", optional=True)  # an order gives the id too
    for order_id in orders:
        t.change_address(order_id=order_id, address_id=address(t, who, "work"))
    t.says("They have changed their mind about the dearest of those three. That one should go to their home after all.")
    found = [t.get_order(order_id=each) for each in orders]
    t.change_address(
        order_id=most(found, lambda each: each.total).order_id, address_id=address(t, who, "home"), after=found
    )


@case("change-of-mind")
def escalate_instead(t):
    tickets = t.world.queues["billing"][:4]
    t.says(f"Close {', '.join(tickets)}.")
    for ticket_id in tickets:
        t.set_ticket_status(ticket_id=ticket_id, status="closed")
    t.says("That was hasty. If the last message of any of them says that the customer is still waiting, escalate it.")
    found = [t.get_ticket(ticket_id=each) for each in tickets]
    for ticket in some((each for each in found if "still waiting" in each.messages[-1]), found):
        t.set_ticket_status(ticket_id=ticket.ticket_id, status="escalated")


@case("failure")
def the_carrier_is_busy(t):
    t.says("By how many days in all are the shipped orders of fern@example.com late?")
    shipped = with_status(orders_of(t, "fern"), "shipped")
    slow = next(o.shipment_id for o in shipped if t.world.shipments[o.shipment_id].days_late)
    t.fails("track_shipment", slow, "The carrier did not answer. Try again.", once=True)
    shipments = [shipment for _, shipment in tracked(t, shipped)]
    shipments = [t.track_shipment(shipment_id=slow, after=each) if each.failed else each for each in shipments]
    t.answers(sum(each.days_late for each in shipments))


@case("failure")
def credit_where_a_refund_fails(t):
    orders = named_orders(t, "delivered")[6:9]
    t.says(f"Refund the totals of {', '.join(orders)}. Where a refund is refused, give that much store credit instead.")
    t.fails("refund", orders[1], "Refused: the card has expired.")
    for order in (t.get_order(order_id=each) for each in orders):
        if (outcome := t.refund(order_id=order.order_id, amount=order.total)).failed:
            t.add_credit(customer_id=order.customer_id, amount=order.total, after=outcome)


@case("failure", "in-order")
def the_next_warehouse(t):
    order_id = named_orders(t, "shipped")[3]
    t.says(
        f"Send {order_id} again, once. Use the north warehouse. If that cannot do it use south, and failing that west."
    )
    t.fails("reship", "north", "The north warehouse is closed for stocktaking.")
    outcome = t.reship(order_id=order_id, warehouse="north")
    t.reship(order_id=order_id, warehouse="south", after=outcome)


@case("in-order")
def no_credit_without_a_cancellation(t):
    orders = named_orders(t, "processing")[4:7]
    t.says(
        f"We cannot supply {', '.join(orders)}. Cancel them, and for each order that did get cancelled, "
        "refund another $10 on it as an apology."
    )
    t.fails("cancel_order", orders[2], "The order has just left the warehouse, so it can no longer be changed.")
    for order_id, outcome in [(each, t.cancel_order(order_id=each)) for each in orders]:
        if not outcome.failed:
            t.refund(order_id=order_id, amount=10, after=outcome)


@case("filter")
def lost_in_the_queue(t):
    t.says(
        "For each delivery ticket that is over 15 days old and whose parcel is lost, send the order again from west."
    )
    tickets = tickets_in(t, "delivery")
    old = some((each for each in tickets if each.days_open > 15), tickets)
    shipped = tracked(t, [t.get_order(order_id=ticket.order_id) for ticket in old])
    for order, shipment in some((pair for pair in shipped if pair[1].state == "lost"), shipped):
        t.reship(order_id=order.order_id, warehouse="west", after=shipment)


@case()
def thinnest_stock(t):
    t.says(
        "Of the products in the processing orders of amber@example.com, order 30 units of the one we have fewest of."
    )
    items = flattened(order.items for order in with_status(orders_of(t, "amber"), "processing"))
    stocks = [(sku, t.get_stock(sku=sku)) for sku in distinct(item.sku for item in items)]
    t.order_stock(sku=least(stocks, lambda pair: units(pair[1]))[0], units=30, after=[each for _, each in stocks])
