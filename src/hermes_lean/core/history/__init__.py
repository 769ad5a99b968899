"""What is kept of the messages when they no longer all fit."""
