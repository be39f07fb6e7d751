"""Every option, declared once. The Python signatures and the command line are both made from these classes."""
