"""Which clips an export holds, baked as every format needs them."""
