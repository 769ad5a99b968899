"""What the core asks of the outside: tokenizers, embeddings, a classifier, model servers."""
