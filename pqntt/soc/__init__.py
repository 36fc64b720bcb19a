"""A datapath model as a device on a processor's bus."""
