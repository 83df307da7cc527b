// Package sweep holds only tests. They call every public Go function and everything that
// a script can reach with wrong and extreme arguments, and accept an answer or a named
// error: no other panic, no crash, no hang, and no memory far beyond the limit.
//
// The calls run in a child process, so that one crash does not hide the next. By default
// the sweep takes a few seconds. A thorough one is
//
//	go test ./internal/testing/sweep -timeout 0 -v -calls 1000 -seed 2
//
// and -only takes a regular expression for the functions to call.
package sweep
