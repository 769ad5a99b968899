"""Facts about tools that hold in any conversation: their toolsets, short schemas and valid arguments."""
