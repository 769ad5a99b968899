"""How much fits into the model's window, and what the server's answers teach about that."""
