"""`setup` and `setup --undo`: the changes to a profile that the plugin needs."""
