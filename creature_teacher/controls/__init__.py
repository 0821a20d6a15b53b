"""What a frame of input is: time, head, two hands, a stick and actions."""
