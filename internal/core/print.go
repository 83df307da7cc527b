package core

// PrintOptions are NumPy's print options.
type PrintOptions struct{}
