"""The product's own text in English, French, Spanish and Portuguese."""
