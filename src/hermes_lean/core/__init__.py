"""The rules. Nothing here touches a host, a user's file or the network."""
