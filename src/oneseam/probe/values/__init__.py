"""Reading live values into plain data, without running any of the user's code."""
