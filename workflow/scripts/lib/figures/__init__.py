"""Each module draws one kind of figure; `style` holds what they share."""
