"""An `Exchange` held over HTTP, streams included. The proxy and `Lean.wrap` each bring their own connections."""
