"""From the facts of all files to who uses whom, by following values until nothing new arrives."""
