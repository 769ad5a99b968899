"""Which tools the model is offered, and what happens when it calls one of the others."""
