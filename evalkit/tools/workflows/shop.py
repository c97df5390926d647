"""A shop's support desk. Amounts are whole dollars."""

from dataclasses import dataclass
from typing import Literal

from evalkit.tools.errors import ToolFailed
from evalkit.tools.workflows.making import Page, changes, found, in_turn, new_id, number, one_of, page_of

Warehouse = Literal["north", "south", "west"]
_ORDERS_BY_CUSTOMER = {"amber": 4, "birch": 5, "cedar": 7, "dune": 5, "ember": 8, "fern": 12, "garnet": 5, "hazel": 9}
_ORDERS_BY_CUSTOMER |= {"indigo": 4, "jade": 5}
_PRODUCTS = {
    "kitchen": ("kettle", "toaster", "blender", "skillet", "scales", "grinder"),
    "garden": ("hose", "trowel", "lantern", "planter", "shears"),
    "office": ("lamp", "stapler", "chair mat", "monitor arm", "shredder"),
}
_THREAD = (
    "Customer: I am writing about my order, and would like someone to look into it.",
    "Desk: Thank you for getting in touch. We have passed this to the right team.",
    "Customer: Is there any news? I have checked my inbox and my account page.",
    "Desk: We are sorry for the wait, and will write as soon as we know more.",
)
_LAST_WORDS = (
    "Customer: I am still waiting.",
    "Customer: It is all sorted now, thank you.",
    "Desk: Can you send a photo?",
)


@dataclass
class Customer:
    """An account."""

    customer_id: str
    tier: Literal["standard", "gold"]
    credit: int


@dataclass
class Address:
    """One of a customer's."""

    address_id: str
    label: Literal["home", "work"]


@dataclass
class Item:
    """A line of an order."""

    sku: str
    quantity: int
    unit_price: int


@dataclass
class Order:
    """One purchase."""

    order_id: str
    customer_id: str
    status: Literal["processing", "shipped", "delivered", "cancelled"]
    placed: str
    items: list[Item]
    total: int
    address_id: str
    payment_id: str
    shipment_id: str | None


@dataclass
class Shipment:
    """An order on its way."""

    shipment_id: str
    state: Literal["in_transit", "delayed", "lost", "delivered"]
    carrier: str
    days_late: int


@dataclass
class Payment:
    """What was charged for an order."""

    payment_id: str
    method: Literal["card", "gift_card"]
    charged: int


@dataclass
class Product:
    """One that the shop sells."""

    sku: str
    name: str
    category: str
    current_price: int
    recalled: bool
    returnable: bool
    supplier_id: str


@dataclass
class Stock:
    """A product's count in each warehouse."""

    north: int
    south: int
    west: int


@dataclass
class Supplier:
    """Where products are ordered from."""

    supplier_id: str
    lead_days: int
    minimum_order: int


@dataclass
class Ticket:
    """A support thread about an order."""

    ticket_id: str
    order_id: str
    status: Literal["open", "closed", "escalated"]
    days_open: int
    messages: list[str]


def _products() -> dict[str, Product]:
    named = [(name, category) for category, names in _PRODUCTS.items() for name in names]
    products = (
        Product(new_id("SKU", name), name, category, number(9, 90, name), n % 6 == 1, n % 4 != 2, new_id("SUP", n % 5))
        for n, (name, category) in enumerate(named)
    )
    return {product.sku: product for product in products}


class Shop:
    """The shop's world, whose methods are its tools."""

    def __init__(self) -> None:
        self.products = _products()
        self.stock = {sku: Stock(*(number(0, 14, sku, n) for n in range(3))) for sku in self.products}
        suppliers = (Supplier(new_id("SUP", n), 4 + 5 * n, 20 + 15 * (n * 2 % 5)) for n in range(5))
        self.suppliers = {each.supplier_id: each for each in suppliers}
        self.emails = {f"{name}@example.com": new_id("CUS", name) for name in _ORDERS_BY_CUSTOMER}
        self.customers: dict[str, Customer] = {}
        self.orders: dict[str, Order] = {}
        self.shipments: dict[str, Shipment] = {}
        self.payments: dict[str, Payment] = {}
        for position, (name, orders) in enumerate(_ORDERS_BY_CUSTOMER.items()):
            customer = Customer(new_id("CUS", name), "gold" if position % 3 == 1 else "standard", 0)
            self.customers[customer.customer_id] = customer
            for each in range(orders):
                self._add_order(customer.customer_id, position + each)
        self.tickets: dict[str, Ticket] = {}
        self.queues = {
            "billing": self._add_tickets("billing", 8, ("processing", "delivered")),
            "delivery": self._add_tickets("delivery", 11, ("shipped",)),
            "returns": self._add_tickets("returns", 5, ("delivered",)),
        }
        self.refunded: dict[str, int] = {}
        self.reshipped: dict[str, str] = {}
        self.returns: dict[str, bool] = {}
        self.on_order: dict[str, int] = {}

    def _add_order(self, customer_id: str, turn: int) -> None:
        order_id, skus = new_id("ORD", customer_id, turn), list(self.products)
        first = number(0, len(skus) - 1, order_id)
        items = []
        for n in range(number(1, 3, order_id, "items")):
            sku = in_turn(skus, first + 5 * n)
            paid = self.products[sku].current_price + one_of((0, 0, 4, 7), order_id, sku)
            items.append(Item(sku, number(1, 2, order_id, sku), paid))
        total = sum(item.quantity * item.unit_price for item in items)
        statuses: tuple[Literal["processing", "shipped", "delivered"], ...] = (
            *("processing", "shipped", "delivered", "processing", "shipped"),
        )
        status = in_turn(statuses, turn)
        payment = Payment(
            new_id("PAY", order_id), one_of(("card", "card", "gift_card"), order_id), total * (1 + (turn % 4 == 3))
        )
        self.payments[payment.payment_id] = payment
        shipment_id = None if status == "processing" else self._add_shipment(order_id, status == "delivered")
        placed, address_id = f"2026-02-{1 + turn * 11 % 28:02}", new_id("ADR", customer_id, "home")
        self.orders[order_id] = Order(
            order_id, customer_id, status, placed, items, total, address_id, payment.payment_id, shipment_id
        )

    def _add_shipment(self, order_id: str, has_arrived: bool) -> str:
        on_the_way = sum(each.state != "delivered" for each in self.shipments.values())
        shipment = Shipment(new_id("SHP", order_id), "delivered", one_of(("Kite", "Otter", "Pony"), order_id, "by"), 0)
        if not has_arrived:
            shipment.state = in_turn(("delayed", "lost", "in_transit", "delayed", "in_transit"), on_the_way)
            shipment.days_late = number(2, 12, order_id, "late") if shipment.state == "delayed" else 0
        self.shipments[shipment.shipment_id] = shipment
        return shipment.shipment_id

    def _add_tickets(self, queue: str, size: int, statuses: tuple[str, ...]) -> list[str]:
        taken = {ticket.order_id for ticket in self.tickets.values()}
        orders = sorted(name for name, order in self.orders.items() if order.status in statuses and name not in taken)
        for n, order_id in enumerate(orders[:size]):
            messages = [*_THREAD * 3, in_turn(_LAST_WORDS, n)]
            ticket = Ticket(new_id("TCK", order_id), order_id, "open", number(1, 30, order_id, "open"), messages)
            self.tickets[ticket.ticket_id] = ticket
        return list(self.tickets)[-size:]

    def find_customer(self, email: str) -> str:
        """Get the id of the customer with this email address."""
        return found(self.emails, email.strip().lower())

    def get_customer(self, customer_id: str) -> Customer:
        """Get a customer's tier and store credit."""
        return found(self.customers, customer_id)

    def list_addresses(self, customer_id: str) -> list[Address]:
        """List a customer's saved addresses."""
        found(self.customers, customer_id)
        return [Address(new_id("ADR", customer_id, label), label) for label in ("home", "work")]

    def list_orders(self, customer_id: str, cursor: str | None = None) -> Page:
        """List one page of a customer's order ids, in no particular order."""
        found(self.customers, customer_id)
        return page_of([name for name, order in self.orders.items() if order.customer_id == customer_id], cursor)

    def get_order(self, order_id: str) -> Order:
        """Get one order."""
        return found(self.orders, order_id)

    def track_shipment(self, shipment_id: str) -> Shipment:
        """Ask the carrier about one shipment."""
        return found(self.shipments, shipment_id)

    def get_payment(self, payment_id: str) -> Payment:
        """Get what was really charged for an order, and how."""
        return found(self.payments, payment_id)

    def get_product(self, sku: str) -> Product:
        """Get one product."""
        return found(self.products, sku)

    def get_stock(self, sku: str) -> Stock:
        """Get the units of one product in each warehouse."""
        return found(self.stock, sku)

    def get_supplier(self, supplier_id: str) -> Supplier:
        """Get a supplier's lead time, and the fewest units that it will send."""
        return found(self.suppliers, supplier_id)

    def list_tickets(self, queue: Literal["billing", "delivery", "returns"], cursor: str | None = None) -> Page:
        """List one page of the ticket ids in a queue."""
        return page_of(self.queues[queue], cursor)

    def get_ticket(self, ticket_id: str) -> Ticket:
        """Get one ticket, with its messages from the oldest on."""
        return found(self.tickets, ticket_id)

    def _unshipped(self, order_id: str) -> Order:
        if (order := found(self.orders, order_id)).status != "processing":
            raise ToolFailed(f"The order is {order.status}, so it can no longer be changed.")
        return order

    @changes
    def cancel_order(self, order_id: str) -> str:
        """Cancel an order that is still processing. Its payment goes back by itself."""
        self._unshipped(order_id).status = "cancelled"
        return "cancelled"

    @changes
    def change_address(self, order_id: str, address_id: str) -> str:
        """Send an order that is still processing to another of the customer's addresses."""
        order = self._unshipped(order_id)
        order.address_id = found(
            {a.address_id: a for a in self.list_addresses(order.customer_id)}, address_id
        ).address_id
        return "changed"

    @changes
    def refund(self, order_id: str, amount: int) -> str:
        """Pay back an amount of an order."""
        found(self.orders, order_id)
        self.refunded[order_id] = self.refunded.get(order_id, 0) + amount
        return "refunded"

    @changes
    def add_credit(self, customer_id: str, amount: int) -> str:
        """Add to a customer's store credit."""
        found(self.customers, customer_id).credit += amount
        return "added"

    @changes
    def reship(self, order_id: str, warehouse: Warehouse) -> str:
        """Send an order again, free of charge."""
        self.reshipped[found(self.orders, order_id).order_id] = warehouse
        return "reshipped"

    @changes
    def start_return(self, order_id: str, sku: str) -> str:
        """Send a return label for all units of one product in a delivered order."""
        order = found(self.orders, order_id)
        if order.status != "delivered":
            raise ToolFailed("The order has not been delivered.")
        self.returns[f"{order_id} {found({item.sku: item for item in order.items}, sku).sku}"] = True
        return "label sent"

    @changes
    def set_ticket_status(self, ticket_id: str, status: Literal["open", "closed", "escalated"]) -> str:
        """Close, escalate or reopen a ticket."""
        found(self.tickets, ticket_id).status = status
        return status

    @changes
    def order_stock(self, sku: str, units: int) -> str:
        """Order units of a product from its supplier."""
        found(self.products, sku)
        self.on_order[sku] = self.on_order.get(sku, 0) + units
        return "ordered"
