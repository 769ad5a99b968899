"""Chats through the public library alone, so that any release can archive them."""

import copy
import json

SETTINGS = {"window": 8_192}
TOOLS = [{"type": "function", "function": {"name": "look_up", "parameters": {"type": "object", "properties": {}}}}]
GREETING = "Welcome to the shop! I can look up orders, parcels and invoices for you. What would you like to know today?"
PHOTO = [
    {"type": "text", "text": "This is the damaged box."},
    {"type": "image_url", "image_url": {"url": "data:image/png;base64,iVBORw0KGgo="}},
]


class Chat:
    def __init__(self, lean, history=(), user="", ids="call_"):
        self.lean, self.history, self.user = lean, copy.deepcopy(list(history)), user
        self.sent, self.name, self.ids = [], None, ids

    def say(self, content, *replies, result=""):
        """A reply is a text, or a tool's name and arguments. Ids are `ids` and a count. Gives the last request."""
        waiting = list(replies or ["Done."])

        def model(**request):
            self.sent.append(request)
            reply = waiting.pop(0)
            if isinstance(reply, str):
                return {"choices": [{"message": {"role": "assistant", "content": reply}}]}
            function = {"name": reply[0], "arguments": json.dumps(reply[1])}
            call = {"id": f"{self.ids}{len(self.sent)}", "type": "function", "function": function}
            return {"choices": [{"message": {"role": "assistant", "content": None, "tool_calls": [call]}}]}

        self.history.append({"role": "user", "content": content})
        while waiting:
            response = self.lean.complete(
                model, {"model": "m", "messages": self.history, "tools": TOOLS}, user=self.user
            )
            self.name = response["hermes_lean"]["conversation"]
            self.history.append(reply := response["choices"][0]["message"])
            for call in reply.get("tool_calls", ()):
                self.history.append({"role": "tool", "tool_call_id": call["id"], "content": result})
        return self.sent[-1]

    def recall(self, query):
        return self.say("Look it up.", ("recall", {"query": query}), "I looked.")["messages"][-1]["content"]


def converse_in_the_library(lean):
    """A long chat with a hidden round and a photo, a branch of it, another user's, and two that only greet alike.

    One more, which ends in a reply that anyone might get, is not returned.
    """
    orders = Chat(lean)
    orders.say("Where is my parcel?", ("look_up", {"order": 1}), "In Oslo.", result="It is at depot walrus7, 端口.")
    orders.say(PHOTO, "I see the dent.")
    for number in range(8):
        rows = "\n".join(f"order {number} row {row} was packed and sent in good time" for row in range(90))
        orders.say(f"List order {number}.", ("look_up", {"list": number}), f"Order {number} is fine.", result=rows)
    orders.say("Which depot was it?", ("recall", {"query": "depot"}), "The first one.")
    branch = Chat(lean, orders.history)
    orders.say("My door code is heron3.", "I have noted your door code.")
    branch.say("My door code is otter5.", "That door code is noted.")
    neighbour = Chat(lean, user="neighbour")
    neighbour.say("Where is my parcel?", ("look_up", {"order": 2}), "In Oslo.", result="It is at depot lynx9.")
    payer = Chat(lean, [{"role": "assistant", "content": GREETING}])
    payer.say("My card is visa4111.", "Thank you for the card.")
    payer.say("Charge it.", "It is charged.")
    del payer.history[1:3]  # format 1 then gave the next chat that opens with the greeting these two to recall
    payer.say("Send the invoice.", "The invoice is on its way.")
    stranger = Chat(lean, [{"role": "assistant", "content": GREETING}])
    stranger.say("Do you sell kayaks?", "Only paddles.")
    stocked = Chat(lean)
    stocked.say("My safe opens with crane2.", "Noted.")
    stocked.say("ok", GREETING)
    return {"orders": orders, "branch": branch, "neighbour": neighbour, "payer": payer, "stranger": stranger}
