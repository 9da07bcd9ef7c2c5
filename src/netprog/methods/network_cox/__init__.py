"""NetworkCox, the recommended model."""
