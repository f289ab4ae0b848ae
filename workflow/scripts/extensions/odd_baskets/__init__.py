"""Whether odd baskets are found, rather than long ones."""
