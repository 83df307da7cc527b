package jitcode

type unbound struct{ _ byte }

func (*unbound) String() string { return "unbound" }

// Unbound is what a variable holds while it has no value, since null is a script's None.
var Unbound any = &unbound{}
