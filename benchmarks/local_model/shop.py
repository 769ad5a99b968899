"""The MCP server that every task's profile has: a small shop, over stdio."""

from mcp.server.fastmcp import FastMCP

ORDERS = {1041: "delivered", 1042: "in transit, at the depot in Rotterdam", 1043: "being packed"}
STOCK = {"teapot": 38, "kettle": 5, "mug": 112}

shop = FastMCP("shop", log_level="ERROR")


@shop.tool(structured_output=False)
def get_order(number: int) -> str:
    """Get the delivery status of an order."""
    return f"Order {number}: {ORDERS[number]}." if number in ORDERS else f"There is no order {number}."


@shop.tool(structured_output=False)
def check_stock(product: str) -> str:
    """Get how many units of a product are in stock."""
    name = product.lower().removesuffix("s")
    return f"{name}: {STOCK[name]} in stock." if name in STOCK else f"No such product. We sell: {', '.join(STOCK)}."


@shop.tool(structured_output=False)
def opening_hours() -> str:
    """Get the hours at which the shop is open."""
    return "Monday to Saturday, 9:00 to 18:00."


if __name__ == "__main__":
    shop.run()
