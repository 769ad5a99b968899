"""What the core asks of the outside: model servers, a classifier, a summariser and embeddings."""
