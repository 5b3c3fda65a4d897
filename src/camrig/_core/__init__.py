"""Values and maths that every camera shares: poles, handedness and springs are solved once, here."""
