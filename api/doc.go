// Package api lists what users may rely on in every later release, one feature a line, and
// holds the tests that keep the project to it. It exports nothing.
//
//	go.txt       the exported Go API
//	script.txt   the names that scripts see, with their parameters
//	command.txt  the commands and flags of numjit
//	cluster.txt  those of numjit-cluster
//
// A test fails if a listed line is gone or changed, or if a feature is not listed. This
// lists new features, never takes a line out, and rewrites docs/reference/coverage.md:
//
//	go test ./api ./cmd/... -run 'Listed|Coverage' -update
package api
