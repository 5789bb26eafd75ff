"""The library: values and providers in, values out."""
