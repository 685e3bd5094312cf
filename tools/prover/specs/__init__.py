"""What the kernels are held against. Each module reads beside its standard, and runs on plain numbers too."""
