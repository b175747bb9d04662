"""What Spanish and English words have in common, whatever they are used for."""
